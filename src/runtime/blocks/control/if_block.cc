#include "runtime/blocks/conditions.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Conditions conditions;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const bool is_true = CO_TRY(co_await holds(step, config.conditions, step.input));
  co_return Next::through(is_true ? Handle::success : Handle::failure, step.input);
}

Json instruct(const Config& config, InstructionWriter& writer) {
  return {{"conditions", write_conditions(config.conditions, writer)}};
}

}  // namespace

BlockType if_block() {
  return define_block<Config>(
      {.type = "if",
       .name = "If",
       .summary = "Takes one of two branches.",
       .handles = {{.handle = Handle::success,
                    .meaning = "The conditions hold.",
                    .warns_if_open = true},
                   {.handle = Handle::failure, .meaning = "They do not.", .warns_if_open = true}},
       .output = "its input",
       .infer = infer::same_input,
       .example =
           R"({"conditions": [{"lhs": "js: return input.age", "operator": "gte", "rhs": 18}]})",
       .details = "Comparisons are JavaScript's loose ones, so \"5\" equals 5. Two "
                  "decimal texts are ordered as exact numbers, and two times as times.",
       .check = [](const BlockCheck& checked) { check_conditions(checked, "conditions"); }},
      {{&Config::conditions, required("conditions", conditions_schema(),
                                      "Read from left to right: a, or b, and c is (a || b) && c. A "
                                      "group is a pair of brackets.")}},
      execute, instruct);
}

}  // namespace easel
