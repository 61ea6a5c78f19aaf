#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  std::string name;
  Expr value;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Value value = CO_TRY(co_await step.value(config.value));
  CO_TRY(step.run.set_variable(config.name, value));
  co_return Next::source(std::move(value));
}

}  // namespace

BlockType setvar_block() {
  return define_block<Config>(
      {.type = "setvar",
       .name = "Set Variable",
       .summary = "Sets a variable for this run. Scripts read it by its bare name.",
       .output = "the stored value",
       .example = R"({"key": "total", "value": "js: return input.price * 2"})",
       .variable_field = "key",
       .multiple = Multiple::collects_outputs},
      {{&Config::name, required("key", schema::text().at_least(1))},
       {&Config::value, required("value", schema::any().or_js())}},
      execute);
}

}  // namespace easel
