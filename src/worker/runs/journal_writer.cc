#include "worker/runs/journal_writer.h"

#include "base/limits.h"

namespace easel {

void JournalWriter::add(Entry entry) {
  unsent_bytes_ += entry.output.size() + entry.changes.size();
  unsent_.push_back(std::move(entry));
  if (!timer_.is_set()) timer_.after(limits::journal_delay_max, [this] { flush(); });
}

void JournalWriter::hurry() {
  timer_.after({}, [this] { flush(); });
}

Task<> JournalWriter::until_committed() {
  if (unsent_.empty() && sending_.empty()) co_return;
  const auto committed = waiters_.emplace_back(std::make_shared<Event>(loop_));
  flush();
  co_await *committed;
}

bool JournalWriter::is_behind() const { return unsent_bytes_ > limits::journal_unsent_bytes_max; }

Task<std::string> JournalWriter::finish() {
  timer_.cancel();
  is_due_ = false;
  co_await until_empty(loop_, sending_);
  co_return unsent_.empty() ? "" : pack(std::exchange(unsent_, {}));
}

void JournalWriter::flush() {
  timer_.cancel();
  is_due_ = true;
  if (sending_.empty()) sending_.spawn(send_all());
}

Task<> JournalWriter::send_all() {
  while (is_due_) {
    is_due_ = false;
    const auto waiters = std::exchange(waiters_, {});
    if (!unsent_.empty()) {
      std::string batch = pack(std::exchange(unsent_, {}));
      bytes_ += batch.size();
      unsent_bytes_ = 0;
      co_await send_(std::move(batch));
    }
    for (const auto& waiter : waiters) waiter->set();
  }
}

}  // namespace easel
