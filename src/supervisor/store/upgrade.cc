#include "supervisor/store/upgrade.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace easel {
namespace {

// Calls `change` with each object in the list that `holder` has under this name.
void for_each_object(Json& holder, const char* name, const std::function<void(Json&)>& change) {
  if (!member(holder, name).is_array()) return;
  for (Json& entry : holder[name]) {
    if (entry.is_object()) change(entry);
  }
}

bool spells_undefined(const std::string& code) {
  static const RE2 word(R"(\bundefined\b)");
  return RE2::PartialMatch(code, word);
}

bool may_give_undefined(const Json& side) {
  const std::string text = plain_text(side.is_object() ? member(side, "value") : side);
  return text.starts_with("js:") && spells_undefined(text);
}

void upgrade_condition(Json& condition) {
  for_each_object(condition, "group", upgrade_condition);
  if (may_give_undefined(member(condition, "attribute")) ||
      may_give_undefined(member(condition, "value")) ||
      spells_undefined(text_member(condition, "raw")))
    condition["optional"] = true;
}

// The name that the type has for this rule, or "" if it has none.
std::string fitting_name(const std::string& type, const Json& rule) {
  static const std::map<std::string, std::set<std::string>> others = {
      {"str", {"regex", "startsWith", "endsWith", "contains", "notContains", "format"}},
      {"enum", {"values"}},
      {"file", {"mimeTypes"}},
      {"blob", {"mimeTypes"}}};
  static const std::map<std::string, std::string> units = {{"str", "Length"}, {"int", ""},
                                                           {"float", ""},     {"arr", "Items"},
                                                           {"file", "Size"},  {"blob", "Size"}};

  const std::string& name = text_member(rule, "type");
  const Json& value = member(rule, "value");
  if (others.contains(type) && others.at(type).contains(name)) return value == "" ? "" : name;

  const std::string bound = name.substr(0, 3);
  if ((bound != "min" && bound != "max") || !units.contains(type)) return "";
  const std::string own = bound + units.at(type);
  // A length rule on a number may mean its digits, so it is not turned into a bound on the value.
  const bool is_plain = !units.at(type).empty() && parse_number(trim(plain_text(value)));
  return name == own || is_plain ? own : "";
}

void upgrade_rules(Json& node) {
  const std::string type = text_member(node, "dataType");
  const Json& rules = node.at("rules");
  Json kept = Json::array();
  for (const Json& rule : rules) {
    const std::string name = fitting_name(type, rule);
    const auto is_named = [&](const Json& other) { return text_member(other, "type") == name; };
    if (name.empty()) continue;
    // A new bound must not contradict one that was in force, or the default.
    if (!is_named(rule) &&
        (std::ranges::any_of(rules, is_named) || !member(node, "default").is_null()))
      continue;
    kept.push_back(rule);
    kept.back()["type"] = name;
  }
  node["rules"] = std::move(kept);
}

void upgrade_schema(Json& node) {
  if (!node.is_object()) return;
  const std::string type = text_member(node, "dataType");
  for (const auto& [name, owner] :
       {std::pair{"js", "js"}, {"properties", "object"}, {"items", "arr"}}) {
    if (type != owner && !is_blank(member(node, name))) node.erase(name);
  }
  if (member(node, "rules").is_array()) upgrade_rules(node);
  for_each_object(node, "properties", upgrade_schema);
  if (node.contains("items")) upgrade_schema(node["items"]);
}

void upgrade_canvas(Json& canvas) {
  for_each_object(canvas, "blocks",
                  [](Json& block) { upgrade_block(text_member(block, "type"), block["data"]); });
}

void upgrade_snapshot(Json& snapshot) {
  for (Json& unit : snapshot.at("units")) {
    upgrade_canvas(unit.at("canvas"));
    upgrade_settings(unit.at("settings"));
  }
}

// Reads one row at a time, since all revisions together may not fit in memory.
void rewrite(Database& database, std::string_view table, std::string_view key,
             std::string_view column, void (*upgrade)(Json&)) {
  const std::string candidates =
      fmt::format("SELECT {0} FROM {1} WHERE {2} LIKE '%undefined%' OR {2} LIKE '%dataType%'", key,
                  table, column);
  for (const Row& row : database.query(candidates)) {
    const std::string is_row = join(*row.columns, " = ? AND ") + " = ?";
    const Json stored =
        database.query(fmt::format("SELECT {} FROM {} WHERE {}", column, table, is_row), row.values)
            .at(0)
            .json(column);
    Json upgraded = stored;
    upgrade(upgraded);
    if (upgraded == stored) continue;

    std::vector<SqlValue> values = row.values;
    values.insert(values.begin(), to_text(upgraded));
    database.query(fmt::format("UPDATE {} SET {} = ? WHERE {}", table, column, is_row), values);
  }
}

}  // namespace

void upgrade_block(std::string_view type, Json& data) {
  // In the other database blocks, an undefined value was an error in format 6 too.
  if (type != "db_getall" && type != "db_count") return;
  for_each_object(data, "conditions", upgrade_condition);
  for_each_object(data, "joins",
                  [](Json& join) { for_each_object(join, "on", upgrade_condition); });
}

void upgrade_settings(Json& settings) {
  for (const char* name : {"bodySchema", "querySchema", "paramsSchema"}) {
    if (settings.contains(name)) upgrade_schema(settings[name]);
  }
  if (!member(settings, "responseSchemas").is_object()) return;
  for (Json& schema : settings["responseSchemas"]) upgrade_schema(schema);
}

void upgrade_definitions(Database& database) {
  rewrite(database, "revisions", "item_id, number", "canvas", upgrade_canvas);
  rewrite(database, "items", "id", "settings", upgrade_settings);
  rewrite(database, "versions", "id", "settings", upgrade_settings);
  rewrite(database, "snapshots", "id", "content", upgrade_snapshot);
}

}  // namespace easel
