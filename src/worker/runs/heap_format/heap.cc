#include "worker/runs/heap_format/heap.h"

#include "runtime/engine/runtime.h"

namespace easel {

Result<Heap> Heap::make(Run& run) {
  return Heap(run, TRY(run.realm().make_heap(TRY(run.scope()))));
}

Result<> Heap::reapply(std::size_t position) {
  TRY(run_.realm().call_method(
      heap_, "reapply", {Value::number(static_cast<double>(capture_numbers_.at(position)))}));
  return {};
}

Result<std::vector<Value>> Heap::restore(const HeapHistory& history, bool makes_changes) {
  std::vector<Value> outputs(history.entries().size());
  for (std::size_t position = 0; position < outputs.size(); ++position) {
    const HeapEntry& entry = history.entries()[position];
    if (entry.type == HeapEntry::Type::restart) TRY(run_.realm().call_method(heap_, "restart"));
    if (!entry.has_values()) continue;
    run_.runtime().heartbeat().beat();
    const Value applies = Value::boolean(makes_changes && history.counts(position));
    outputs[position] = TRY(run_.realm().call_method(
        heap_, "restore", {Value::text(entry.output), Value::text(entry.changes), applies}));
    capture_numbers_.emplace(position, capture_numbers_.size());
  }
  return outputs;
}

Result<Next> read_outcome(const Json& facts, const Step& step, Value output) {
  if (facts.contains("failure")) return Failure(decode_failure(facts.at("failure")));
  Next next{
      std::move(output),
      parse_enum<Handle>(handle_names, text_member(facts, "handle")).value_or(Handle::source)};
  for (const Node* branch : step.node.branches) {
    if (branch->key == text_member(facts, "branch")) next.branch = branch;
  }
  if (facts.contains("httpCode")) next.status = facts.at("httpCode").get<int>();
  return next;
}

}  // namespace easel
