#include "worker/runs/heap_format/heap_attempts.h"

#include <algorithm>

#include "runtime/engine/block_type.h"

namespace easel {

Result<> HeapAttempts::add(HeapHistory history) {
  Attempt attempt{std::move(history), TRY(Heap::make(pass_.run))};
  const HeapHistory& past = attempt.history;
  attempt.outputs = TRY(attempt.heap.restore(past, false));
  for (const auto& [number, step] : past.steps()) {
    if (step.is_dropped) continue;
    const Json& start = past.start_facts(step);
    const bool succeeded = past.status(step) == "succeeded";
    StepNumber& best =
        attempt.by_slot[text_member(start, start.contains("slot") ? "slot" : "path")];
    if (succeeded || best == 0 || past.status(past.steps().at(best)) != "succeeded") best = number;
  }
  for (std::size_t position = 0; position < past.entries().size(); ++position) {
    const HeapEntry& entry = past.entries()[position];
    if (entry.changes.empty() || !past.counts(position)) continue;
    for (StepNumber outer = entry.step; outer != 0; outer = past.steps().at(outer).parent) {
      if (outer == entry.step ||
          flag_member(past.start_facts(past.steps().at(outer)), "isTransaction"))
        attempt.changes_within.emplace(outer, position);
    }
  }
  attempts_.push_front(std::move(attempt));
  return {};
}

std::optional<HeapAttempts::Match> HeapAttempts::find(const Step& step) {
  const std::string slot = step.slot();
  std::optional<Match> newest;
  for (Attempt& attempt : attempts_) {
    const auto found = attempt.by_slot.find(slot);
    if (found == attempt.by_slot.end()) continue;
    const Match match{&attempt, found->second, &attempt.history.steps().at(found->second)};
    const bool succeeded = attempt.history.status(*match.record) == "succeeded";
    // An effect counts even if later attempts never came to it. One that was rerun and failed does
    // not.
    if (succeeded && (!newest || (match.record->has_effect && !newest->record->has_effect)))
      return match;
    if (!newest) newest = match;
  }
  return newest;
}

bool HeapAttempts::is_rerun(const Step& step, const Match& match) const {
  if (pass_.earlier.is_rerun(step.slot())) return true;
  if (step.node.block_type->nesting != Nesting::transaction) return false;
  // A step inside a transaction can run again only if the whole transaction does.
  const HeapHistory& history = match.attempt->history;
  const std::string inside = text_member(history.start_facts(*match.record), "path") + '[';
  return std::ranges::any_of(history.steps(), [&](const auto& other) {
    const std::string& path = text_member(history.start_facts(other.second), "path");
    return path.starts_with(inside) && pass_.earlier.is_rerun(path);
  });
}

Result<std::optional<Next>> HeapAttempts::take(const Step& step) {
  const std::optional<Match> match = find(step);
  if (!match) return std::nullopt;
  Attempt& attempt = *match->attempt;
  const HeapStep& record = *match->record;
  const Json& start = attempt.history.start_facts(record);
  const Json& end = attempt.history.end_facts(record);
  const bool is_edited = text_member(start, "fingerprint") != step.node.fingerprint;
  const bool has_succeeded = text_member(end, "status") == "succeeded" &&
                             !flag_member(end, "didNothing") && !is_rerun(step, *match);

  // A block with others inside it runs, and they are judged one by one.
  const bool is_whole =
      !record.has_children ||
      (record.has_effect && step.node.block_type->nesting == Nesting::transaction);
  const bool is_still_good = !is_edited && !has_run_again_ && step.frame.transaction == nullptr;
  if (!has_succeeded || !is_whole || (!record.has_effect && !is_still_good)) {
    has_run_again_ = has_run_again_ || is_edited || is_whole;
    return std::nullopt;
  }
  if (text_member(start, "type") != step.node.type)
    return key_has_another_type(text_member(start, "type"), step.node);
  if (has_run_again_ && step.record->is_in_a_loop) {
    return fail(ErrorCode::exhausted,
                "an earlier version of Easel made a write in this round, and did not keep for "
                "which item. Something before it has run again, so the item may be another now. "
                "Name {} in rerun to make all of its writes again.",
                step.node.key);
  }

  const auto [first, last] = attempt.changes_within.equal_range(match->number);
  for (auto change = first; change != last; ++change) TRY(attempt.heap.reapply(change->second));
  Next next = read_outcome(end, step, attempt.outputs[record.end.value()]).value();
  // Each result is taken over once. A later try does the work.
  for (Attempt& each : attempts_) each.by_slot.erase(step.slot());
  return next;
}

Result<std::optional<Value>> HeapAttempts::take_part(const Step& step, const std::string& name) {
  const std::optional<Match> match = find(step);
  if (!match || !match->record->parts.contains(name) || is_rerun(step, *match)) return std::nullopt;
  const auto [position, has_effect] = match->record->parts.at(name);
  const bool is_edited = text_member(match->attempt->history.start_facts(*match->record),
                                     "fingerprint") != step.node.fingerprint;
  const bool is_an_answer = !match->record->has_children;
  if (!has_effect && (is_edited || (has_run_again_ && !is_an_answer))) return std::nullopt;
  TRY(match->attempt->heap.reapply(position));
  return match->attempt->outputs[position];
}

const Settlement* HeapAttempts::find_settlement(const Step& step) {
  const std::optional<Match> match = find(step);
  if (!match || is_rerun(step, *match)) return nullptr;
  const auto& settlements = pass_.outline.heap_settlements;
  const auto found =
      settlements.find(text_member(match->attempt->history.start_facts(*match->record), "path"));
  return found == settlements.end() ? nullptr : &found->second;
}

}  // namespace easel
