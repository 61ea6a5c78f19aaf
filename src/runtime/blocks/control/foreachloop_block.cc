#include "runtime/engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Expr values;
  bool uses_input = false;
};

// A copy, so that a body which adds to the list does not prolong the loop.
Task<Result<Value>> copy_items(const Step& step, const Config& config) {
  const Value subject = config.uses_input ? step.input : CO_TRY(co_await step.value(config.values));
  if (subject.is_nullish()) co_return fail("cannot loop over {}", subject.type_name());
  co_return step.realm().to_array(subject);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const Value list = CO_TRY(co_await step.once("items", copy_items(step, config)));
  const std::vector<Value> items = CO_TRY(step.realm().items(list));
  std::int64_t round = 0;
  for (const Value& item : items) {
    ChainEnd body = CO_TRY(co_await step.run_executor(item, round++));
    if (body.status) co_return Next::respond(std::move(body));
  }
  co_return Next::source({});
}

void check(const BlockCheck& checked) {
  if (checked.is_on("useParam")) checked.warn_if_chosen({"values"}, "while useParam is on");
}

}  // namespace

BlockType foreachloop_block() {
  return define_block<Config>(
      {.type = "foreachloop",
       .name = "For Each Loop",
       .summary = "Runs a chain once for each item of a list.",
       .handles = {{Handle::source, "After the loop."},
                   {Handle::executor, "The body. Its input is the item."}},
       .output = "undefined; collect results in a variable",
       .infer = infer::loop_end,
       .example = R"({"useParam": true})",
       .nesting = Nesting::rounds,
       .check = check},
      {{&Config::values, optional("values", schema::list(schema::any()), "A fixed list.")
                             .defaults_to(Json::array())},
       {&Config::uses_input,
        optional("useParam", schema::boolean(), "Loop over the input instead.")},
       optional("block", schema::any()).hidden()},
      execute);
}

}  // namespace easel
