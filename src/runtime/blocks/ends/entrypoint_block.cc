#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const NoConfig&) {
  co_return Next::source(step.input);
}

}  // namespace

BlockType entrypoint_block() {
  return define_block<NoConfig>({.type = "entrypoint",
                                 .name = "Entrypoint",
                                 .summary = "Where a run starts. Every canvas has one.",
                                 .output = "the parsed request body (null if none), a workflow's "
                                           "payload, or a custom block's input",
                                 .placement = Placement::chains},
                                {}, execute);
}

}  // namespace easel
