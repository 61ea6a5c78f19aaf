#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const NoConfig&) {
  co_return Next::source(step.run.exchange().body);
}

}  // namespace

BlockType httpgetrequestbody_block() {
  return define_block<NoConfig>({.type = "httpgetrequestbody",
                                 .name = "Get Request Body",
                                 .summary = "Reads the request's body.",
                                 .output = "a JSON value, a form's fields (uploads are Files), "
                                           "text or a Blob; null if there is none",
                                 .placement = Placement::chains},
                                {}, execute);
}

}  // namespace easel
