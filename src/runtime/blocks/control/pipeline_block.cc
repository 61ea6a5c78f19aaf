#include "runtime/engine/block_type.h"
#include "runtime/engine/flow.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const NoConfig&) {
  const Frame frame{.plan = *step.run.library().flows.at(step.node.inlined_flow),
                    .parent = &step,
                    .depth = step.frame.depth + 1,
                    .last_error = step.frame.last_error};
  Result<Value> output = co_await run_flow(step.run, frame, step.input);
  if (output) co_return Next::source(std::move(*output));
  // The outer and the inlined flow may use the same keys, so the error says which flow it is in.
  if (auto& origin = output.error().origin)
    origin->canvas += fmt::format(" (inlined by {})", step.node.key);
  co_return Failure(std::move(output.error()));
}

}  // namespace

BlockType pipeline_block() {
  return define_block<NoConfig>(
      {.type = "pipeline",
       .name = "Pipeline",
       .summary = "Runs the blocks of another saved flow, as a part of this run.",
       .output = "that flow's output",
       .example = R"({"pipeline_id": "Nightly report"})",
       .placement = Placement::flows,
       .nesting = Nesting::branches},
      {required("pipeline_id", schema::text().at_least(1), "The flow's id or name.")}, execute);
}

}  // namespace easel
