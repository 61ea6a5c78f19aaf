#include "runtime/blocks/conditions.h"

#include "base/text.h"
#include "runtime/engine/stretch.h"

namespace easel {
namespace {

std::optional<std::string> check_operands(const Json& condition) {
  const std::string& comparison = text_member(condition, "operator");
  if (comparison == "js") {
    if (!trim(text_member(condition, "js")).empty()) return std::nullopt;
    return "the js operator needs code in \"js\"";
  }
  if (!condition.contains("lhs")) return fmt::format("the {} operator needs \"lhs\"", comparison);
  if (!condition.contains("rhs") && !comparison.starts_with("is_"))
    return fmt::format("the {} operator needs \"rhs\"", comparison);
  return std::nullopt;
}

const Schema& condition_schema() {
  static const Schema definition = [] {
    const Schema operand = schema::scalar().or_null().or_js().without_params();
    const Field chain = optional("chain", schema::choice({"and", "or"})).defaults_to("and");
    const Schema comparison =
        schema::choice({"eq", "neq", "gt", "gte", "lt", "lte", "is_empty", "is_not_empty", "js"});
    return schema::either(
        {schema::object({optional("lhs", operand), required("operator", comparison),
                         optional("rhs", operand), optional("js", schema::code()), chain})
             .where(check_operands),
         schema::object({required("group", conditions_schema()), chain})});
  }();
  return definition;
}

void check_list(const BlockCheck& checked, const std::string& path, const Json& conditions) {
  if (conditions.empty()) {
    checked.issues.warn({checked.block.key, path}, "{}.{} is empty, so it tests nothing.",
                        checked.block.key, path);
  }
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Json& condition = conditions[i];
    const std::string place = fmt::format("{}[{}].", path, i);
    if (condition.contains("group")) {
      check_list(checked, place + "group", condition.at("group"));
      continue;
    }
    const std::string& comparison = text_member(condition, "operator");
    std::vector<const char*> unread = {"js"};
    if (comparison == "js") unread = {"lhs", "rhs"};
    if (comparison.starts_with("is_")) unread.push_back("rhs");
    for (const char* name : unread) {
      if (!is_blank(member(condition, name)))
        checked.warn_of_no_effect(place + name, "with the operator " + comparison);
    }
  }
}

Task<Result<bool>> test(const Step& step, const Condition& condition, Value input) {
  if (condition.comparison.empty())
    co_return co_await holds(step, condition.group, std::move(input));
  if (condition.comparison == "js")
    co_return CO_TRY(co_await step.value(condition.js, input)).is_truthy();
  const Value left = CO_TRY(co_await step.value(condition.lhs, input));
  if (condition.comparison == "is_empty") co_return step.realm().is_empty(left);
  if (condition.comparison == "is_not_empty") co_return !CO_TRY(step.realm().is_empty(left));
  const Value right = CO_TRY(co_await step.value(condition.rhs, input));
  co_return step.realm().compare(condition.comparison, left, right);
}

}  // namespace

Schema conditions_schema() { return schema::list(schema::named("Condition", condition_schema)); }

void check_conditions(const BlockCheck& checked, const std::string& field) {
  check_list(checked, field, checked[field]);
}

void read(const Source& source, Conditions& into) {
  for (const Source& entry : source.items()) {
    Condition condition{.is_or = text_member(entry.value, "chain") == "or"};
    entry.read_member("operator", condition.comparison);
    entry.read_member("lhs", condition.lhs);
    entry.read_member("rhs", condition.rhs);
    entry.read_member("js", condition.js);
    entry.read_member("group", condition.group);
    if (!condition.comparison.empty() || !condition.group.empty())
      into.push_back(std::move(condition));
  }
}

Json write_conditions(const Conditions& conditions, InstructionWriter& writer) {
  Json list = Json::array();
  for (const Condition& condition : conditions) {
    list.push_back(
        {{"isOr", condition.is_or},
         {"comparison", condition.comparison},
         {"left", writer.operand(condition.comparison == "js" ? condition.js : condition.lhs)},
         {"right", writer.operand(condition.rhs)},
         {"group", write_conditions(condition.group, writer)}});
  }
  return list;
}

Task<Result<bool>> holds(const Step& step, const Conditions& conditions, Value input) {
  std::optional<bool> so_far;
  for (const Condition& condition : conditions) {
    const bool is_decided = so_far == condition.is_or;  // `true or` and `false and`
    if (!is_decided) so_far = CO_TRY(co_await test(step, condition, input));
  }
  co_return so_far.value_or(true);
}

}  // namespace easel
