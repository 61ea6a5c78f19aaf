#include "base/limits.h"
#include "runtime/connectors/queue/embedded_reader.h"
#include "runtime/connectors/queue/message_queue.h"
#include "runtime/connectors/queue/queue_file.h"
#include "runtime/connectors/queue/shared_queue.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

// AUTOINCREMENT, so that an id is never given twice, even after a stream is trimmed.
constexpr const char* tables =
    "CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY AUTOINCREMENT, stream TEXT NOT "
    "NULL, payload BLOB NOT NULL,"
    " headers TEXT NOT NULL, created_at INTEGER NOT NULL);"
    "CREATE INDEX IF NOT EXISTS messages_by_stream ON messages (stream, id);";

Json append(const SqliteThread::Access& sql, const Message& message) {
  const Datum stream = Datum::of_text(message.destination);
  const Datum payload = message.payload.type == Datum::Type::bytes
                            ? message.payload
                            : Datum::of_text(message.payload.text);
  const Json added =
      sql("INSERT INTO messages (stream, payload, headers, created_at) VALUES ($1, $2, $3, $4) "
          "RETURNING id",
          {stream, payload, Datum::of(all_headers(message)),
           Datum::of_integer(to_number(wall_time()))});
  if (const auto kept = stream_length_max(message)) {
    sql("DELETE FROM messages WHERE stream = $1 AND id <= (SELECT id FROM messages WHERE stream = "
        "$1 ORDER BY id DESC LIMIT 1 OFFSET $2)",
        {stream, Datum::of_integer(*kept)});
  }
  return {{"stream", message.destination}, {"id", to_text(added.at(0).at("id"))}};
}

// Streams on SQLite. A message is on disk before its receipt is given.
class EmbeddedQueue : public MessageQueue {
 public:
  EmbeddedQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings),
        shared_(QueueFile::open(
            loop, text_member(settings, "path"),
            "PRAGMA synchronous = FULL;" + size_limit_pragma() + tables + embedded_reader::tables)),
        file_(shared_->thread()) {}

  Task<Result<>> test() override {
    CO_TRY(co_await deliver({}));
    co_return Result<>();
  }

  Task<Result<>> prepare(QueueSource source) override {
    CO_TRY(co_await file_.write(
        [source](const Access& sql) { return embedded_reader::prepare(sql, source); }));
    co_return Result<>();
  }

  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    if (!CO_TRY(co_await wait_for_any(source, request))) co_return std::vector<Delivery>();
    const Json rows = CO_TRY(co_await file_.write([source, request](const Access& sql) {
      return embedded_reader::take(sql, source, request);
    }));
    std::vector<Delivery> deliveries;
    for (const Json& row : rows) deliveries.push_back(embedded_reader::to_delivery(source, row));
    co_return deliveries;
  }

  void end_fetches() override { ++fetches_ended_; }

  Task<Result<>> remove(Message message, Json receipt) override {
    const std::vector<Datum> values = {
        Datum::of_text(message.destination),
        Datum::of_integer(parse_integer(text_member(receipt, "id")).value_or(0))};
    CO_TRY(co_await file_.write([values](const Access& sql) {
      return sql("DELETE FROM messages WHERE stream = $1 AND id = $2", values);
    }));
    co_return Result<>();
  }

  Task<Result<>> acknowledge(QueueSource source, std::vector<std::string> receipts) override {
    CO_TRY(co_await file_.write([source, receipts](const Access& sql) {
      return embedded_reader::acknowledge(sql, source, receipts);
    }));
    co_return Result<>();
  }

  Task<Result<Lag>> lag(QueueSource source) override {
    return file_.run<Lag>(
        [source](const Access& sql) { return embedded_reader::lag(sql, source); });
  }

 private:
  using Access = SqliteThread::Access;

  Task<Result<bool>> wait_for_any(QueueSource source, FetchRequest request) {
    using Availability = embedded_reader::Availability;
    const auto read_availability = [source, request](const Access& sql) {
      return embedded_reader::availability(sql, source, request);
    };
    const int ended_before = fetches_ended_;
    const Instant start = Clock::now();
    while (true) {
      QueueFile::Subscription subscription(*shared_, source.stream);
      const Availability availability = CO_TRY(co_await file_.run<Availability>(read_availability));
      if (fetches_ended_ != ended_before) co_return false;
      if (availability == Availability::has_messages) co_return true;
      // The wait is short while messages are pending, since they may have to be acknowledged soon,
      // or taken again.
      const Milliseconds wait = availability == Availability::has_pending
                                    ? std::min<Milliseconds>(request.wait, limits::queue_poll_wait)
                                    : request.wait;
      if (Clock::now() >= start + wait) co_return false;
      if (!co_await wait_until(loop_, subscription.arrived, start + wait)) co_return false;
    }
  }

  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    const auto job = [messages = std::move(messages)](const SqliteThread::Access& sql) {
      Json receipts = Json::array();
      for (const Message& message : messages) receipts.push_back(append(sql, message));
      return Result<Json>(std::move(receipts));
    };
    const Json receipts = CO_TRY(co_await file_.write(job));
    co_return Receipts(receipts.begin(), receipts.end());
  }

  std::shared_ptr<QueueFile> shared_;
  SqliteThread& file_;
  int fetches_ended_ = 0;
};

std::unique_ptr<Connector> make(EventLoop& loop, const Json& settings) {
  if (settings.contains("path")) return std::make_unique<EmbeddedQueue>(loop, settings);
  return make_shared_queue(loop, settings);
}

}  // namespace

Variant embedded_queue_variant() {
  return {.group = Group::queue,
          .name = "Embedded",
          .settings = {timeout_setting("sendTimeoutMs")},
          .is_embedded = true,
          .make = make};
}

}  // namespace easel
