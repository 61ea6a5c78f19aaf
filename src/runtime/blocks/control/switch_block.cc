#include "base/text.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

// What a case is compared with, or the code that decides it.
struct CaseTest {
  Expr expr;
};

using CaseTests = std::vector<std::pair<const Node*, CaseTest>>;

struct Config {
  Branches cases;
  CaseTests conditions;
  bool uses_value = false;
  Expr value;
  CaseTests matches;
  const Node* default_case = nullptr;
};

bool is_plain_decimal(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto is_digits = [](std::string_view part) {
    return !part.empty() && std::ranges::all_of(part, is_digit);
  };
  const auto [whole, fraction] = split_once(text, '.');
  return is_digits(whole) && (!text.contains('.') || is_digits(fraction));
}

Value typed_literal(std::string_view text) {
  if (text.empty()) return {};
  if (text == "true" || text == "false") return Value::boolean(text == "true");
  const auto number = is_plain_decimal(text) ? parse_number(text) : std::nullopt;
  if (!number) return Value::text(std::string(text));
  // As JSON, an integer beyond 2^53 keeps its digits.
  return Value::of(parse_json(text).value_or(*number));
}

void read(const Source& source, CaseTest& into) {
  read(source, into.expr);
  const Value* constant = into.expr.constant();
  if (constant != nullptr && constant->is_text())
    into.expr = {typed_literal(trim(constant->as_text()))};
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Value subject = step.input;
  if (config.uses_value) subject = CO_TRY(co_await step.value(config.value));
  const CaseTests& tests = config.uses_value ? config.matches : config.conditions;
  for (const Node* branch : config.cases.nodes) {
    const auto test = std::ranges::find(tests, branch, &CaseTests::value_type::first);
    if (branch == config.default_case || test == tests.end() || test->second.expr.is_unset())
      continue;
    const Value result = CO_TRY(co_await step.value(test->second.expr));
    const bool is_predicate = !config.uses_value && test->second.expr.is_script();
    if (is_predicate ? result.is_truthy() : CO_TRY(step.realm().compare("same", subject, result)))
      co_return Next::into(branch, step.input);
  }
  co_return Next::into(config.default_case, step.input);
}

void check(const BlockCheck& checked) {
  const auto& [canvas, block, spec, context, issues] = checked;
  const char* field = checked.is_on("useValue") ? "matches" : "conditions";
  if (checked.is_on("useValue")) {
    checked.warn_if_chosen({"conditions"}, "while useValue is on");
  } else {
    checked.warn_if_chosen({"value", "matches"}, "unless useValue is on");
  }
  const std::string& default_case = text_member(block.data, "defaultCase");
  const std::vector<std::string> cases = canvas.targets(block.key, Handle::switch_case);
  for (const std::string& key : cases) {
    const Json& test = member(member(block.data, field), key);
    if (key != default_case && (test.is_null() || test == "")) {
      issues.warn({block.key, field}, "{}.{} has no entry for {}, so that case never matches.",
                  block.key, field, key);
    }
  }
  for (const auto& [key, test] : checked[field].items()) {
    if (canvas.find(key) != nullptr && std::ranges::count(cases, key) == 0 && !is_blank(test))
      checked.warn_of_no_effect(fmt::format("{}.{}", field, key), "while no case edge goes there");
  }
  if (canvas.find(default_case) != nullptr && std::ranges::count(cases, default_case) == 0) {
    issues.warn({block.key, "defaultCase"},
                "{}.defaultCase names {}, but no case edge goes there. Connect it.", block.key,
                default_case);
  }
}

}  // namespace

BlockType switch_block() {
  const Schema tests = schema::map(schema::block_key(), schema::scalar().or_js().without_params());
  return define_block<Config>(
      {.type = "switch",
       .name = "Switch",
       .summary = "Takes the first case that matches.",
       .handles = {{Handle::switch_case,
                    "One edge for each case, which is named by the block it goes to."}},
       .output = "its input",
       .infer = infer::same_input,
       .example =
           R"({"useValue": true, "value": "return input.plan", "matches": {"jsrunner_1": "pro"}, "defaultCase": "response_1"})",
       .details = "Plain text is typed: true and 5 are a boolean and a number. With no match and "
                  "no default, the chain stops.",
       .code_field = "value",
       .check = check},
      {{&Config::cases, optional("order", schema::list(schema::block_key()),
                                 "The order of the tests. Other cases follow.")
                            .defaults_to(Json::array())},
       {&Config::conditions,
        optional("conditions", tests,
                 "js: code matches if truthy, and plain text if it === input.")},
       {&Config::uses_value,
        optional("useValue", schema::boolean(), "Test `matches` against `value` instead.")},
       {&Config::value, optional("value", schema::code())},
       {&Config::matches, optional("matches", tests)},
       {&Config::default_case, optional("defaultCase", schema::block_key())}},
      execute);
}

}  // namespace easel
