#include "runtime/blocks/conditions.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  std::string operation;
  std::string variable;
  Expr value;
  bool adds_input = false;
  Conditions filter;
};

Task<Result<Value>> filtered(const Step& step, const Config& config, Value array) {
  const std::vector<Value> items = CO_TRY(step.realm().items(array));
  std::vector<Value> kept;
  for (const Value& item : items) {
    if (step.run.has_used_its_turn()) CO_TRY(co_await step.run.wait_for_turn());
    if (CO_TRY(co_await holds(step, config.filter, item))) kept.push_back(item);
  }
  co_return step.realm().make_array(kept);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Value array = CO_TRY(step.run.variable(config.variable));
  if (!step.realm().is_array(array)) {
    co_return fail_because(
        "datasource is not an array",
        fmt::format("the variable {} is {}", config.variable, array.type_name()));
  }
  if (config.operation == "filter") {
    array = CO_TRY(co_await filtered(step, config, array));
    CO_TRY(step.run.set_variable(config.variable, array));
  } else if (config.operation == "push" || config.operation == "unshift") {
    const Value item = config.adds_input ? step.input : CO_TRY(co_await step.value(config.value));
    CO_TRY(step.realm().call_method(array, config.operation, {item}));
  } else {
    CO_TRY(step.realm().call_method(array, config.operation));
  }
  co_return Next::source(std::move(array));
}

void check(const BlockCheck& checked) {
  const std::string operation = plain_text(checked["operation"]);
  const std::string with_operation = "with the operation " + operation;
  if (operation == "filter") {
    check_conditions(checked, "filterConditions");
  } else {
    checked.warn_if_chosen({"filterConditions"}, with_operation);
  }
  if (operation != "push" && operation != "unshift") {
    checked.warn_if_chosen({"value", "useParamAsInput"}, with_operation);
  } else if (checked.is_on("useParamAsInput")) {
    checked.warn_if_chosen({"value"}, "while useParamAsInput is on");
  }
}

}  // namespace

BlockType arrayops_block() {
  return define_block<Config>(
      {.type = "arrayops",
       .name = "Array Operations",
       .summary = "Changes a list that a variable holds.",
       .output = "the whole list afterwards",
       .rebinds_input = true,
       .example = R"({"operation": "push", "datasource": "results", "useParamAsInput": true})",
       .check = check},
      {{&Config::operation,
        required("operation", schema::choice({"push", "pop", "shift", "unshift", "filter"}))},
       {&Config::variable,
        required("datasource", schema::text().at_least(1), "The variable's name.")},
       {&Config::value, optional("value", schema::any().or_js(), "What push and unshift add.")},
       {&Config::adds_input,
        optional("useParamAsInput", schema::boolean(), "Add the input instead.")},
       {&Config::filter, optional("filterConditions", conditions_schema(),
                                  "What filter keeps. Here input is the element.")}},
      execute);
}

}  // namespace easel
