#include "runtime/blocks/conditions.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Conditions conditions;
  std::int64_t rounds_max = 0;
};

Task<Result<Value>> test(const Step& step, const Config& config, Value input) {
  co_return Value::boolean(CO_TRY(co_await holds(step, config.conditions, std::move(input))));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Value current = step.input;
  for (std::int64_t round = 0;; ++round) {
    if (!CO_TRY(co_await step.once(std::to_string(round), test(step, config, current))).is_truthy())
      co_return Next::source(std::move(current));
    if (round == config.rounds_max)
      co_return fail("the while loop passed maxRounds ({})", config.rounds_max);
    ChainEnd body = CO_TRY(co_await step.run_executor(std::move(current), round));
    if (body.status) co_return Next::respond(std::move(body));
    current = std::move(body.output);
  }
}

}  // namespace

BlockType while_block() {
  return define_block<Config>(
      {.type = "while",
       .name = "While Loop",
       .summary = "Repeats a chain while conditions hold.",
       .handles = {{Handle::source, "After the loop."},
                   {Handle::executor, "The body. Its output is the next test's input."}},
       .output = "the last round's output, or its input if no round ran",
       .rebinds_input = true,
       .example =
           R"({"conditions": [{"lhs": "js: return input.next", "operator": "is_not_empty"}]})",
       .nesting = Nesting::rounds,
       .check = [](const BlockCheck& checked) { check_conditions(checked, "conditions"); }},
      {{&Config::conditions, required("conditions", conditions_schema(), "As in `if`.")},
       {&Config::rounds_max,
        optional("maxRounds", schema::integer().at_least(1).or_numeric_text(), "One more throws.")
            .defaults_to(1000)}},
      execute);
}

}  // namespace easel
