#include "worker/runs/heap_format/heap_journal.h"

#include <algorithm>

namespace easel {
namespace {

bool has_heap_batch(const Batches& batches) {
  return !batches.empty() && is_heap_batch(batches.front());
}

}  // namespace

bool HeapJournal::is_in(const std::vector<Batches>& generations) {
  return std::ranges::any_of(generations, has_heap_batch);
}

Result<> HeapJournal::load(const std::vector<Batches>& generations) {
  if (has_heap_batch(generations.back())) TRY(replay_.load(HeapHistory(generations.back())));
  for (const Batches& batches : std::span(generations).first(generations.size() - 1)) {
    if (has_heap_batch(batches)) TRY(attempts_.add(HeapHistory(batches)));
  }
  return {};
}

Task<std::optional<Result<Next>>> HeapJournal::replay(const Step& step) {
  const HeapReplay::Past* past = replay_.find(step.path());
  if (past != nullptr && past->has_children) co_return std::nullopt;
  co_await replay_.wait_for_turn(past == nullptr ? std::nullopt : past->position);
  if (past == nullptr || !past->position) co_return std::nullopt;
  co_return read_outcome(past->facts, step, past->output);
}

bool HeapJournal::has_ended(const Step& step) const { return replay_.find(step.path()) != nullptr; }

Task<Result<Next>> HeapJournal::execute(const Step& step) {
  const std::string path = step.path();
  const HeapReplay::Past* past = replay_.find(path);
  const Settlement* settlement = attempts_.find_settlement(step);
  if (past != nullptr && past->is_in_doubt) {
    const auto found = pass_.outline.heap_settlements.find(path);
    if (found == pass_.outline.heap_settlements.end()) {
      calls_.add_doubt(step.record,
                       {.path = path, .at = step.record->row.started_at, .is_unanswered = true});
      pass_.stop(step.record->blame(
          fail(ErrorCode::in_doubt, "it was interrupted while it wrote outside the run.").error()));
      co_await std::suspend_always();
    }
    settlement = &found->second;
  }
  if (settlement != nullptr && settlement->outcome == Outcome::done)
    co_return settled_outcome(step, settlement->step_output.value_or(Json()), Failure(Error()));

  if (std::optional<Next> kept = CO_TRY(attempts_.take(step))) {
    step.record->row.is_kept = true;
    co_return std::move(*kept);
  }
  co_return co_await step.execute();
}

Result<std::optional<Value>> HeapJournal::take_part(const Step& step, const std::string& name) {
  const HeapReplay::Past* past = replay_.find(step.path());
  if (past != nullptr && past->parts.contains(name)) return past->parts.at(name);
  return attempts_.take_part(step, name);
}

}  // namespace easel
