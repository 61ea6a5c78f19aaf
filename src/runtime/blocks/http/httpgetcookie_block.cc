#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr name;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string name = CO_TRY(co_await step.text(config.name));
  co_return Next::source(Value::text(find_cookie(step.run.exchange().request.headers, name)));
}

}  // namespace

BlockType httpgetcookie_block() {
  return define_block<Config>(
      {.type = "httpgetcookie",
       .name = "Get Cookie",
       .summary = "Reads a cookie of the request.",
       .output = "the value, or \"\"",
       .example = R"({"name": "theme"})",
       .multiple = Multiple::collects_outputs,
       .placement = Placement::requests},
      {{&Config::name, required("name", schema::text().at_least(1).or_js())}}, execute);
}

}  // namespace easel
