#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  std::string name;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  co_return Next::source(CO_TRY(step.run.variable(config.name)));
}

}  // namespace

BlockType getvar_block() {
  return define_block<Config>({.type = "getvar",
                               .name = "Get Variable",
                               .summary = "Reads a variable of this run.",
                               .output = "the variable, or undefined",
                               .example = R"({"key": "total"})",
                               .multiple = Multiple::collects_outputs},
                              {{&Config::name, required("key", schema::text().at_least(1))}},
                              execute);
}

}  // namespace easel
