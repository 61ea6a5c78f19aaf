#include "runtime/blocks/db/db_reading.h"

#include "base/text.h"
#include "runtime/engine/conversions.h"

namespace easel {
namespace {

std::optional<std::string> check_join(const Json& join) {
  const auto [left, right] = split_once(text_member(join, "attribute"), '=');
  if (member(join, "on").is_array() || (!trim(left).empty() && !trim(right).empty()))
    return std::nullopt;
  return "needs \"on\": a list of conditions";
}

const Schema& join_schema() {
  static const Schema definition =
      schema::object(
          {required("table", schema::text().at_least(1)), optional("alias", schema::text()),
           optional("type", schema::choice({"inner", "left", "right", "full", "outer"}))
               .defaults_to("inner"),
           optional("on", db_conditions_schema()), optional("attribute", schema::text()).hidden()})
          .where(check_join);
  return definition;
}

DbCondition::Side column(std::string_view name) {
  return {true, {Value::text(std::string(trim(name)))}};
}

}  // namespace

void read(const Source& source, DbJoin& into) {
  source.read_member("type", into.type);
  source.read_member("table", into.table);
  source.read_member("alias", into.alias);
  source.read_member("on", into.on);
  // Older forms: `outer`, and "a.x = b.y" in place of conditions.
  if (into.type == "outer") into.type = "full";
  const auto [left, right] = split_once(text_member(source.value, "attribute"), '=');
  if (into.on.empty() && !right.empty())
    into.on.push_back({.comparison = "eq", .left = column(left), .right = column(right)});
}

void read(const Source& source, std::vector<DbSort>& into) {
  for (const Source& entry : source.value.is_array() ? source.items() : std::vector{source}) {
    entry.read_member("attribute", into.emplace_back().attribute);
    into.back().is_descending = text_member(entry.value, "direction") == "desc";
  }
}

std::vector<BoundField<ReadConfig>> read_fields(std::vector<BoundField<ReadConfig>> more) {
  std::vector<BoundField<ReadConfig>> fields = {
      {&ReadConfig::connection, connection_field("main")},
      {&ReadConfig::table, required("tableName", schema::text().at_least(1).or_js())},
      {&ReadConfig::conditions, optional("conditions", db_conditions_schema(),
                                         "Read from left to right. A column may be a JSON path: "
                                         "meta.size. In `raw`, each {{ expression }} is bound. An "
                                         "undefined value throws, unless its entry is optional.")},
      {&ReadConfig::joins, optional("joins", schema::list(schema::named("Join", join_schema)))}};
  std::ranges::move(more, std::back_inserter(fields));
  return fields;
}

BoundField<ReadConfig> columns_field() {
  return {&ReadConfig::columns,
          optional("columns", schema::list(schema::text()),
                   "Such as sku, items.sku AS code or items.*. All if empty.")};
}

BoundField<ReadConfig> sort_field() {
  const Schema key = schema::object({required("attribute", schema::text().at_least(1).or_js()),
                                     optional("direction", schema::choice({"asc", "desc"}))});
  return {&ReadConfig::sort, optional("sort", schema::either({schema::list(key), key}))};
}

void check_read(const BlockCheck& checked) {
  check_db_conditions(checked, "conditions", checked["conditions"]);
  const Json& joins = checked["joins"];
  for (std::size_t i = 0; i < joins.size(); ++i) {
    const std::string path = fmt::format("joins[{}].on", i);
    check_db_conditions(checked, path, member(joins[i], "on"));
    if (is_blank(member(joins[i], "on")) && is_blank(member(joins[i], "attribute"))) {
      checked.issues.warn({checked.block.key, path},
                          "{}.{} is empty, so each row is paired with every row.",
                          checked.block.key, path);
    }
  }
}

Task<Result<Selection>> compute_selection(const Step& step, const ReadConfig& config) {
  Selection selection{.columns = config.columns};
  selection.table = CO_TRY(co_await step.text(config.table));
  for (const DbJoin& join : config.joins) {
    Filters on = CO_TRY(co_await compute_filters(step, join.on));
    selection.joins.push_back({join.type, join.table, join.alias, std::move(on)});
  }
  selection.filters = CO_TRY(co_await compute_filters(step, config.conditions));
  for (const DbSort& key : config.sort) {
    const Value attribute = CO_TRY(co_await step.value(key.attribute));
    if (attribute.is_undefined()) continue;
    if (!attribute.is_text() || is_blank_text(attribute))
      co_return fail("a sort attribute is blank, or not a column's name: {}",
                     CO_TRY(step.excerpt(attribute)));
    selection.sort.push_back({attribute.as_text(), key.is_descending});
  }
  co_return selection;
}

Task<Result<Rows>> read_few(const Step& step, const ReadConfig& config, std::int64_t limit) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  Selection selection = CO_TRY(co_await compute_selection(step, config));
  selection.limit = limit;
  std::string request = db.request([&] { return "select " + describe(selection); });
  co_return co_await as_block(
      "get single", db.read(std::move(request), select_rows(*db.session, std::move(selection))));
}

}  // namespace easel
