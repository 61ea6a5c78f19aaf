#include "runtime/connectors/queue/queue_file.h"

namespace easel {
namespace {

constexpr Milliseconds poll_interval{50};

}  // namespace

std::shared_ptr<QueueFile> QueueFile::open(EventLoop& loop, const std::string& path,
                                           const std::string& setup) {
  static std::map<std::pair<EventLoop*, std::string>, std::weak_ptr<QueueFile>> open_files;
  std::erase_if(open_files, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<QueueFile>& known = open_files[{&loop, path}];
  std::shared_ptr<QueueFile> file = known.lock();
  if (!file) known = file = std::make_shared<QueueFile>(loop, path, setup);
  return file;
}

QueueFile::Subscription::Subscription(QueueFile& file, const std::string& stream)
    : arrived(file.loop_), file_(file), place_(file.subscriptions_.emplace(stream, this)) {
  if (file.watching_.empty()) file.watching_.spawn(file.watch());
}

Task<> QueueFile::watch() {
  while (!subscriptions_.empty()) {
    const bool is_first = !newest_id_;
    const Result<> polled = co_await poll_once();
    // After the first poll or a failed one, all readers are woken. Each then queries for itself,
    // and meets any error.
    if (is_first || !polled) {
      for (const auto& [stream, subscription] : subscriptions_) subscription->arrived.set();
    }
    co_await sleep(loop_, poll_interval);
  }
  newest_id_.reset();
}

Task<Result<>> QueueFile::poll_once() {
  const auto find_news = [after = newest_id_](const SqliteThread::Access& sql) {
    if (!after) return sql("SELECT COALESCE(MAX(id), 0) AS id FROM messages");
    // The + keeps SQLite from reading the whole index of streams.
    return sql("SELECT stream, MAX(id) AS id FROM messages WHERE id > $1 GROUP BY +stream",
               {Datum::of_integer(*after)});
  };
  const Json news = CO_TRY(co_await thread_.run<Json>(find_news));
  for (const Json& row : news) {
    newest_id_ = std::max(newest_id_.value_or(0), integer_member(row, "id"));
    const auto [first, last] = subscriptions_.equal_range(text_member(row, "stream"));
    for (auto each = first; each != last; ++each) each->second->arrived.set();
  }
  co_return Result<>();
}

}  // namespace easel
