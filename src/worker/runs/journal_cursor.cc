#include "worker/runs/journal_cursor.h"

namespace easel {

JournalCursor::JournalCursor(Batches generation, std::size_t pass_starts)
    : batches_(std::move(generation)) {
  reader_.emplace(std::span(&batches_, 1));
  while (pass_starts > 0) {
    if (std::holds_alternative<PassStart>(reader_->next().value())) --pass_starts;
  }
  pop();
}

void JournalCursor::pop() {
  do {
    next_ = reader_->next();
  } while (peek<WriteIntent>() != nullptr || peek<Settlement>() != nullptr);
  if (next_) return;
  reader_.reset();
  Batches().swap(batches_);
}

}  // namespace easel
