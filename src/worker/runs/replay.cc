#include "worker/runs/replay.h"

namespace easel {

Result<> Replay::load(const History& history, Heap& heap) {
  const std::vector<Value> outputs = TRY(heap.recover(history));
  std::set<StepNumber> unfinished = {0};
  for (const auto& [number, step] : history.steps()) {
    if (step.is_dropped || !unfinished.contains(step.parent)) continue;
    const Json& start = history.start_facts(step);
    Past& past = past_[text_member(start, "path")];
    past = {number, to_timestamp(integer_member(start, "at"))};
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

std::optional<Replay::Past> Replay::take(const std::string& path) {
  auto found = past_.extract(path);
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

Task<> Replay::wait_for_turn(std::optional<std::size_t> position) {
  if (is_over()) co_return;
  if (!remaining_.empty() && position == *remaining_.begin()) {
    remaining_.erase(remaining_.begin());
    co_return;
  }
  const auto turn = std::make_shared<Event>(run_.loop());
  waiting_.emplace(position.value_or(std::numeric_limits<std::size_t>::max()), turn);
  if (!timer_.is_set()) timer_.after({}, [this] { release_next(); });
  co_await *turn;
}

// Every branch has come as far as it can, so the earliest of them is next.
void Replay::release_next() {
  if (!run_.waits_for_a_turn()) {
    const auto next = waiting_.extract(waiting_.begin());
    remaining_.erase(remaining_.begin(), remaining_.upper_bound(next.key()));
    next.mapped()->set();
  }
  if (!waiting_.empty()) timer_.after({}, [this] { release_next(); });
}

}  // namespace easel
