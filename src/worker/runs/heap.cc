#include "worker/runs/heap.h"

#include <algorithm>

#include "runtime/engine/runtime.h"

namespace easel {

Result<Heap> Heap::make(Run& run) {
  return Heap(run, TRY(run.realm().make_heap(TRY(run.scope()))));
}

Result<> Heap::capture(Entry& entry, const Step& step, const Value& output, Unkeepable unkeepable) {
  const std::size_t allowance = limits::repeated_results_allowance -
                                std::min(limits::repeated_results_allowance, repeated_bytes_);
  const Value shown_max =
      Value::number(static_cast<double>(std::max(allowance, limits::repeated_result_bytes_max)));
  Realm& realm = run_.realm();
  const Value is_strict = Value::boolean(unkeepable == Unkeepable::fails);
  const std::vector<Value> texts = TRY(realm.items(TRY(realm.call_method(
      heap_, "capture", {output, step.input, step.frame.params, is_strict, shown_max}))));
  entry.output = texts.at(0).as_text();
  entry.changes = texts.at(1).as_text();
  if (entry.type == Entry::Type::end) note_shown(entry, texts.at(2));
  return {};
}

// The text is masked now as well as on reading, since the secret may have been changed by then.
void Heap::note_shown(Entry& entry, const Value& shown) {
  if (shown.type() == Value::Type::null) {
    entry.facts["isTooLongToShow"] = true;
    return;
  }
  std::string text = run_.mask().apply_to_json(shown.is_text() ? shown.as_text() : entry.output);
  if (text == entry.output) return;
  repeated_bytes_ +=
      text.size() - std::min(text.size(), entry.output.size() + entry.changes.size());
  entry.facts["shown"] = std::move(text);
}

Result<std::vector<Value>> Heap::recover(const History& history) {
  std::vector<Value> outputs = TRY(restore(history, true));
  TRY(run_.realm().call_method(heap_, "resume"));
  capture_numbers_.clear();
  return outputs;
}

Result<std::vector<Value>> Heap::inherit(const History& history) { return restore(history, false); }

Result<> Heap::reapply(std::size_t position) {
  TRY(run_.realm().call_method(
      heap_, "reapply", {Value::number(static_cast<double>(capture_numbers_.at(position)))}));
  return {};
}

Result<std::vector<Value>> Heap::restore(const History& history, bool makes_changes) {
  std::vector<Value> outputs(history.entries().size());
  for (std::size_t position = 0; position < outputs.size(); ++position) {
    const Entry& entry = history.entries()[position];
    if (entry.type == Entry::Type::restart) TRY(run_.realm().call_method(heap_, "restart"));
    if (!entry.has_values()) continue;
    run_.runtime().heartbeat().beat();
    const Value applies = Value::boolean(makes_changes && history.counts(position));
    outputs[position] = TRY(run_.realm().call_method(
        heap_, "restore", {Value::text(entry.output), Value::text(entry.changes), applies}));
    capture_numbers_.emplace(position, capture_numbers_.size());
  }
  return outputs;
}

}  // namespace easel
