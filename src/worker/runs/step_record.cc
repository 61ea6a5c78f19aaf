#include "worker/runs/step_record.h"

#include "runtime/engine/block_type.h"

namespace easel {

std::string StepRecord::slot() const {
  if (!parent) return node->key;
  return fmt::format("{}[{}]/{}", parent->slot(),
                     parent->block->role == BlockRole::plain ? round : 0, node->key);
}

Error StepRecord::blame(Error error) const {
  const bool is_inside = plan->kind == Kind::custom_block || !row.canvas.empty();
  error.origin = {node->key, node->type, node->name, is_inside ? plan->id : "",
                  is_inside ? plan->title : ""};
  return error;
}

Result<Next> settled_outcome(const Step& step, const Json& output, Result<Next> computed) {
  const Handle usual = step.node.block_type->find_handle(Handle::source) != nullptr
                           ? Handle::source
                           : Handle::success;
  Next next = computed.value_or(Next::through(usual, {}));
  next.output = Value::of(output);
  next.saved.reset();
  TRY(step.save(next));
  return next;
}

Failure key_has_another_type(const std::string& old_type, const Node& node) {
  return fail(ErrorCode::exhausted,
              "this key was a {} block, whose write succeeded, and is now a {} block. Give the "
              "write its key back, or name {} in rerun.",
              old_type, node.type, node.key);
}

}  // namespace easel
