#include "model/journal/heap_format/heap_history.h"

#include "model/journal/batch.h"
#include "model/journal/step_row.h"

namespace easel {

HeapHistory::HeapHistory(const std::vector<std::string>& batches) {
  for (const std::string& batch : batches) {
    if (!is_heap_batch(batch)) continue;
    for (HeapEntry& entry : unpack_heap_entries(batch)) add(std::move(entry));
  }
}

void HeapHistory::add(HeapEntry entry) {
  const std::size_t position = entries_.size();
  const HeapEntry& added = entries_.emplace_back(std::move(entry));
  if (added.type == HeapEntry::Type::restart) return restart();

  HeapStep& step = steps_[added.step];
  add_usage(step.usage, member(added.facts, "usage"));
  for (const Json& warning : member(added.facts, "warnings"))
    step.warnings.push_back(plain_text(warning));
  switch (added.type) {
    case HeapEntry::Type::start:
      step.start = position;
      step.parent = static_cast<std::uint32_t>(integer_member(added.facts, "parent"));
      if (step.parent != 0) steps_.at(step.parent).has_children = true;
      return;
    case HeapEntry::Type::intent:
      step.has_effect = true;
      if (!flag_member(added.facts, "isRepeatable")) note_intent(step);
      return;
    case HeapEntry::Type::changes:
      step.unsettled_changes.push_back(position);
      return;
    case HeapEntry::Type::part:
      step.parts[text_member(added.facts, "name")] = {position, step.has_open_intent};
      break;
    default:
      step.end = position;
      step.has_effect = step.has_effect || flag_member(added.facts, "hasEffect");
      if (status(step) == "cancelled") return;  // which is no result
      step.is_in_doubt = status(step) == "in_doubt";
  }
  step.has_open_intent = false;
  step.unsettled_changes.clear();
}

void HeapHistory::note_intent(HeapStep& step) {
  step.has_open_intent = true;
  for (std::uint32_t outer = step.parent; outer != 0; outer = steps_.at(outer).parent)
    steps_.at(outer).has_intent_inside = true;
}

void HeapHistory::restart() {
  std::set<std::uint32_t> starting_again;
  // A step comes after the one that it is inside.
  for (auto& [number, step] : steps_) {
    if (starting_again.contains(step.parent)) {
      step.is_dropped = true;
      starting_again.insert(number);
    }
    if (step.is_dropped || step.end) continue;
    undone_.insert(step.unsettled_changes.begin(), step.unsettled_changes.end());
    const bool is_transaction = flag_member(start_facts(step), "isTransaction");
    step.is_in_doubt = step.has_open_intent || (is_transaction && step.has_intent_inside);
    if (!is_transaction || step.is_in_doubt) continue;
    step.has_children = false;
    starting_again.insert(number);
  }
}

bool HeapHistory::counts(std::size_t position) const {
  return !undone_.contains(position) && !steps_.at(entries_[position].step).is_dropped;
}

const Json& HeapHistory::end_facts(const HeapStep& step) const {
  static const Json none;
  return step.end ? entries_[*step.end].facts : none;
}

}  // namespace easel
