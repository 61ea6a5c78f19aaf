#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr name;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string name = CO_TRY(co_await step.text(config.name));
  co_return Next::source(Value::text(step.run.exchange().request.headers.joined(name)));
}

}  // namespace

BlockType httpgetheader_block() {
  return define_block<Config>({.type = "httpgetheader",
                               .name = "Get Header",
                               .summary = "Reads a request header.",
                               .output = "the value, or \"\"",
                               .example = R"({"name": "Authorization"})",
                               .multiple = Multiple::collects_outputs,
                               .placement = Placement::requests},
                              {{&Config::name, required("name", schema::text().at_least(1).or_js(),
                                                        "In any letter case.")}},
                              execute);
}

}  // namespace easel
