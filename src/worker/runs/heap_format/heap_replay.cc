#include "worker/runs/heap_format/heap_replay.h"

#include <limits>

namespace easel {

Result<> HeapReplay::load(HeapHistory history) {
  history.add({HeapEntry::Type::restart});
  const std::vector<Value> outputs = TRY(TRY(Heap::make(run_)).restore(history, true));
  std::set<StepNumber> unfinished = {0};
  for (const auto& [number, step] : history.steps()) {
    if (step.is_dropped || !unfinished.contains(step.parent)) continue;
    const Json& start = history.start_facts(step);
    Past& past = past_[text_member(start, "path")];
    // A step that was cancelled is not replayed as ended: it will be cancelled again before its
    // place in the order comes.
    if (step.end && history.status(step) != "cancelled") {
      past.position = step.end;
      past.facts = history.end_facts(step);
      past.output = outputs[*step.end];
      if (history.status(step) != "skipped") remaining_.insert(*step.end);
      continue;
    }
    past.is_in_doubt = step.is_in_doubt || step.has_open_intent;
    past.has_children = step.has_children && !past.is_in_doubt;
    for (const auto& [name, part] : step.parts) past.parts[name] = outputs[part.position];
    if (past.has_children) unfinished.insert(number);
  }
  return {};
}

const HeapReplay::Past* HeapReplay::find(const std::string& path) const {
  const auto found = past_.find(path);
  return found == past_.end() ? nullptr : &found->second;
}

Task<> HeapReplay::wait_for_turn(std::optional<std::size_t> position) {
  if (remaining_.empty() && waiting_.empty()) co_return;
  if (!remaining_.empty() && position == *remaining_.begin()) {
    remaining_.erase(remaining_.begin());
    co_return;
  }
  const auto turn = std::make_shared<Event>(run_.executor());
  waiting_.emplace(position.value_or(std::numeric_limits<std::size_t>::max()), turn);
  co_await *turn;
}

bool HeapReplay::release_next() {
  if (waiting_.empty()) return false;
  const auto next = waiting_.extract(waiting_.begin());
  remaining_.erase(remaining_.begin(), remaining_.upper_bound(next.key()));
  next.mapped()->set();
  return true;
}

}  // namespace easel
