#include "worker/runs/journal_writer.h"

#include "base/crypto.h"
#include "base/limits.h"

namespace easel {
namespace {

// A smaller answer is cheaper to store again than to look up.
constexpr std::size_t shared_answer_bytes_min = limits::kib;

}  // namespace

std::string short_digest(std::string_view bytes) { return sha256_hex(bytes).substr(0, 24); }

void JournalWriter::add(const Entry& entry) {
  entries_.put(entry);
  note_addition();
}

void JournalWriter::add_answer(CallEnd end, const std::string& answer) {
  if (answer.size() >= shared_answer_bytes_min) end.digest = short_digest(answer);
  const bool is_new = end.digest.empty() || digests_.insert(end.digest).second;
  if (is_new) end.answer = answer;
  add(Entry(std::move(end)));
}

void JournalWriter::add(const StepRow& row) {
  Packer& page = rows_[row.index / step_rows_per_page];
  const std::size_t size_before = page.size();
  page.put(row);
  row_bytes_ += page.size() - size_before;
  step_count_ = std::max(step_count_, row.index + 1);
  note_addition();
}

void JournalWriter::note_addition() {
  if (has_unsent_) return;
  has_unsent_ = true;
  if (!timer_.is_set()) timer_.after(limits::journal_delay_max, [this] { flush(); });
}

void JournalWriter::hurry() {
  timer_.after({}, [this] { flush(); });
}

Task<> JournalWriter::until_committed() {
  if (!has_unsent_ && sending_.empty()) co_return;
  const auto committed = std::make_shared<Event>(loop_);
  when_committed([committed] { committed->set(); });
  // The other writes that start in this turn share the commit.
  hurry();
  co_await *committed;
}

bool JournalWriter::is_behind() const {
  return !sending_.empty() && entries_.size() + row_bytes_ > limits::journal_unsent_bytes_max;
}

Task<JournalBatch> JournalWriter::finish() {
  if (!callbacks_.empty()) flush();
  timer_.cancel();
  co_await until_empty(loop_, sending_);
  JournalBatch rest = take_batch();
  timer_.cancel();
  co_return rest;
}

void JournalWriter::flush() {
  timer_.cancel();
  is_due_ = true;
  if (sending_.empty()) sending_.spawn(send_all());
}

Task<> JournalWriter::send_all() {
  while (is_due_) {
    is_due_ = false;
    const std::vector<Callback> callbacks = std::exchange(callbacks_, {});
    if (has_unsent_) co_await send_(take_batch());
    for (const Callback& callback : callbacks) callback();
    if (after_batch) after_batch();
  }
}

JournalBatch JournalWriter::take_batch() {
  if (before_batch) before_batch();
  JournalBatch batch{.entries = take_for_storing(entries_),
                     .step_count = step_count_,
                     .usage = std::exchange(usage_, {})};
  stored_bytes_ += batch.entries.size();
  for (auto& [page, rows] : std::exchange(rows_, {}))
    stored_bytes_ += (batch.rows_by_page[page] = take_for_storing(rows)).size();
  row_bytes_ = 0;
  has_unsent_ = false;
  return batch;
}

}  // namespace easel
