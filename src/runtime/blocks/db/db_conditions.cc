#include "runtime/blocks/db/db_conditions.h"

#include "base/text.h"
#include "model/schema/sql_fragment.h"
#include "runtime/blocks/db/db_access.h"

namespace easel {
namespace {

bool takes_a_value(std::string_view comparison) {
  return comparison != "is_null" && comparison != "is_not_null";
}

// A bare value is a column on the left, and a literal on the right.
bool is_column(const Json& side, bool is_left) {
  return side.is_object() ? text_member(side, "kind") == "column" : is_left;
}

std::optional<std::string> check_comparison(const Json& entry) {
  static constexpr std::array<std::string_view, 6> relations = {"eq",  "neq", "gt",
                                                                "gte", "lt",  "lte"};
  const std::string& comparison = text_member(entry, "operator");
  const bool has_left_column = is_column(entry.at("attribute"), true);
  const bool has_right_column =
      takes_a_value(comparison) && is_column(member(entry, "value"), false);
  if (takes_a_value(comparison) && !entry.contains("value"))
    return fmt::format("the {} operator needs \"value\"", comparison);
  if (!has_left_column && !has_right_column) return "at least one side must be a column";
  if (has_right_column && std::ranges::count(relations, comparison) == 0) {
    return fmt::format("the {} operator takes a column as \"attribute\" and a literal as \"value\"",
                       comparison);
  }
  return std::nullopt;
}

const Schema& side_schema() {
  static const Schema definition =
      schema::either({schema::object({required("kind", schema::choice({"column"})),
                                      required("value", schema::text().at_least(1).or_js())}),
                      schema::object({required("kind", schema::choice({"literal"})),
                                      required("value", schema::any().or_js())})});
  return definition;
}

const Schema& condition_schema() {
  static const Schema definition = [] {
    const Schema side = schema::named("Side", side_schema);
    const Field chain = optional("chain", schema::choice({"and", "or"})).defaults_to("and");
    const Field is_optional =
        optional("optional", schema::boolean(), "Skip it when a value is undefined.");
    const Schema comparison =
        schema::choice({"eq", "neq", "gt", "gte", "lt", "lte", "in", "not_in", "between",
                        "contains", "starts_with", "ends_with", "is_null", "is_not_null"});
    const Schema value = schema::either({side, schema::text(), schema::number(), schema::boolean(),
                                         schema::list(schema::scalar())})
                             .or_null()
                             .or_js();
    return schema::either(
        {schema::object(
             {required("attribute", schema::either({side, schema::text().at_least(1)}).or_js()),
              required("operator", comparison), optional("value", value), chain, is_optional})
             .where(check_comparison),
         schema::object({required("operator", schema::choice({"raw"})),
                         required("raw", schema::sql()), chain, is_optional}),
         schema::object({required("group", db_conditions_schema()), chain})});
  }();
  return definition;
}

DbCondition::Side read_side(const Source& source, bool is_left) {
  DbCondition::Side side{is_column(source.value, is_left)};
  if (source.value.is_object()) {
    source.read_member("value", side.value);
  } else {
    read(source, side.value);
  }
  return side;
}

DbCondition read_condition(const Source& entry, const std::string& place) {
  DbCondition condition{.is_or = text_member(entry.value, "chain") == "or",
                        .is_optional = flag_member(entry.value, "optional"),
                        .comparison = text_member(entry.value, "operator")};
  entry.read_member("group", condition.group);
  if (condition.comparison == "raw") {
    SqlFragment fragment = parse_sql_fragment(text_member(entry.value, "raw")).value();
    condition.raw_texts = std::move(fragment.texts);
    for (const std::string& script : fragment.scripts)
      condition.raw_values.push_back(read_script(entry, script));
    condition.label = fmt::format("{} ({})", place, shorten(text_member(entry.value, "raw"), 60));
  } else if (const auto attribute = entry.member("attribute")) {
    condition.left = read_side(*attribute, true);
    if (takes_a_value(condition.comparison))
      condition.right = read_side(entry.member("value").value(), false);
    const Json& name =
        attribute->value.is_object() ? attribute->value.at("value") : attribute->value;
    condition.label =
        fmt::format("{} ({} {})", place, shorten(plain_text(name), 60), condition.comparison);
  }
  return condition;
}

// Nothing if it is undefined.
Task<Result<std::optional<Datum>>> compute(const Step& step, const Expr& expr) {
  const Value value = CO_TRY(co_await step.value(expr));
  if (value.is_undefined()) co_return std::nullopt;
  co_return CO_TRY(to_column_value(step.realm(), value));
}

// Nothing if one of its values is undefined.
Task<Result<std::optional<Filter>>> compute_filter(const Step& step, const DbCondition& condition) {
  std::vector<const Expr*> exprs;
  exprs.reserve(condition.raw_values.size() + 2);
  for (const Expr& expr : condition.raw_values) exprs.push_back(&expr);
  if (condition.comparison != "raw") exprs.push_back(&condition.left.value);
  if (condition.comparison != "raw" && takes_a_value(condition.comparison))
    exprs.push_back(&condition.right.value);
  std::vector<Datum> values;
  for (const Expr* expr : exprs) {
    std::optional<Datum> value = CO_TRY(co_await compute(step, *expr));
    if (!value) co_return std::nullopt;
    values.push_back(std::move(*value));
  }
  Filter filter{.is_or = condition.is_or,
                .comparison = condition.comparison,
                .raw_texts = condition.raw_texts};
  if (condition.comparison == "raw") {
    filter.raw_values = std::move(values);
  } else {
    values.resize(2);
    filter.left = {condition.left.is_column, std::move(values[0])};
    filter.right = {condition.right.is_column, std::move(values[1])};
  }
  co_return filter;
}

}  // namespace

Schema db_conditions_schema() {
  return schema::list(schema::named("DbCondition", condition_schema));
}

void check_db_conditions(const BlockCheck& checked, const std::string& path,
                         const Json& conditions) {
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Json& entry = conditions[i];
    const std::string place = fmt::format("{}[{}]", path, i);
    const std::string& comparison = text_member(entry, "operator");
    const Json& side = member(entry, "value");
    const Json& value = side.is_object() ? member(side, "value") : side;
    if (entry.contains("group")) {
      if (entry.at("group").empty()) checked.warn_of_no_effect(place, "as an empty group");
      check_db_conditions(checked, place + ".group", entry.at("group"));
    } else if (!takes_a_value(comparison) && !value.is_null() && value != "") {
      checked.warn_of_no_effect(place + ".value", "with the operator " + comparison);
    }
  }
}

void read(const Source& source, DbConditions& into) {
  std::size_t index = 0;
  for (const Source& entry : source.items()) {
    DbCondition condition = read_condition(entry, fmt::format("{}[{}]", source.field, index++));
    if (!condition.comparison.empty() || !condition.group.empty())
      into.push_back(std::move(condition));
  }
}

Task<Result<Filters>> compute_filters(const Step& step, const DbConditions& conditions) {
  Filters filters;
  for (const DbCondition& condition : conditions) {
    if (condition.comparison.empty()) {
      Filters group = CO_TRY(co_await compute_filters(step, condition.group));
      if (!group.empty()) filters.push_back({.is_or = condition.is_or, .group = std::move(group)});
    } else if (std::optional<Filter> filter = CO_TRY(co_await compute_filter(step, condition))) {
      filters.push_back(std::move(*filter));
    } else if (!condition.is_optional) {
      co_return fail(
          "the condition {} has a value that is undefined. To skip it then, give it \"optional\": "
          "true.",
          condition.label);
    }
  }
  co_return filters;
}

}  // namespace easel
