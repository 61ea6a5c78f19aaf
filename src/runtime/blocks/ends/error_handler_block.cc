#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const NoConfig&) {
  co_return Next::source(step.input);
}

}  // namespace

BlockType error_handler_block() {
  return define_block<NoConfig>(
      {.type = "error_handler",
       .name = "Error Handler",
       .summary = "Where a run goes when a block throws. Every canvas has one.",
       .handles = {{Handle::source, "The error chain. Left open, the error fails the run."}},
       .output = "the error as text, \"Error: <message>\"",
       .details = "End the chain with a response block to choose the status; otherwise a route "
                  "answers 500.",
       .placement = Placement::chains},
      {optional("next", schema::any()).hidden()}, execute);
}

}  // namespace easel
