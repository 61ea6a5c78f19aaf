#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr name;
  Expr value;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string name = CO_TRY(co_await step.text(config.name));
  const std::string value = CO_TRY(co_await step.text(config.value));
  CO_TRY(step.run.exchange().set_header(name, value));
  co_return Next::source(step.input);
}

void check(const BlockCheck& checked) {
  const std::string& name = text_member(checked.block.data, "name");
  if (is_framing_header(name))
    checked.warn_of_no_effect("name", fmt::format("as {}, which the server sets itself", name));
}

}  // namespace

BlockType httpsetheader_block() {
  return define_block<Config>(
      {.type = "httpsetheader",
       .name = "Set Header",
       .summary = "Sets a header of the reply, replacing an earlier one.",
       .output = "its input",
       .infer = infer::same_input,
       .example = R"({"name": "Cache-Control", "value": "no-store"})",
       .multiple = Multiple::passes_input,
       .placement = Placement::requests,
       .check = check},
      {{&Config::name, required("name", schema::text().at_least(1).or_js())},
       {&Config::value, required("value", schema::scalar().or_js())}},
      execute);
}

}  // namespace easel
