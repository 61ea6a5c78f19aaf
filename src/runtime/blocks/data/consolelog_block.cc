#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr message;
  log::Level level = log::Level::info;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const Value message = CO_TRY(co_await step.value(config.message));
  const bool is_blank = config.message.is_unset() || is_blank_text(message);
  step.run.log(config.level, CO_TRY(step.realm().format_for_log(is_blank ? step.input : message)));
  co_return Next::source(step.input);
}

}  // namespace

BlockType consolelog_block() {
  return define_block<Config>(
      {.type = "consolelog",
       .name = "Console Log",
       .summary = "Writes a line to the server's log.",
       .output = "its input",
       .infer = infer::same_input,
       .example = R"({"message": "js: return 'order ' + input.id"})"},
      {{&Config::message,
        optional("message", schema::scalar().or_js(), "If blank, the input is logged.")},
       {&Config::level,
        optional("level", schema::choice_of(log::level_names)).defaults_to("info")}},
      execute);
}

}  // namespace easel
