#include "engine/block_type.h"
#include "engine/flow.h"
#include "engine/run.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const NoConfig&) {
  const Frame frame{.plan = *step.run.library().flows.at(step.node.inlined_flow),
                    .parent = &step,
                    .depth = step.frame.depth + 1};
  co_return Next::source(CO_TRY(co_await run_flow(step.run, frame, step.input)));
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
      {required("pipeline_id", shape::text().at_least(1), "The flow's id or name.")}, execute);
}

}  // namespace easel
