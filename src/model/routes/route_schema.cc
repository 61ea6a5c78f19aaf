#include "model/routes/route_schema.h"

#include <cmath>

#include "base/text.h"

namespace easel {
namespace {

// Nothing if the value has the wrong type.
std::optional<SchemaRule::Subject> measure(Schema::Type type, const Json& value) {
  using Type = Schema::Type;
  using Subject = SchemaRule::Subject;
  const std::string text = plain_text(value);
  if (type == Type::choice) return Subject{.text = to_text(value)};
  if (type == Type::js) return Subject();
  if (value.is_number() || is_long_integer(value)) {
    const double number = parse_number(text).value_or(HUGE_VAL);
    if (type == Type::real || (type == Type::integer && number == std::floor(number)))
      return Subject{number};
    return std::nullopt;
  }
  if (type == Type::str && value.is_string())
    return Subject{static_cast<double>(count_characters(text)), text};
  if (type == Type::list && value.is_array()) return Subject{static_cast<double>(value.size())};
  if (type == Type::boolean && value.is_boolean()) return Subject();
  if (type == Type::object && value.is_object()) return Subject();
  return std::nullopt;
}

// A request gets the default unchecked, so it is checked here. No validator is run.
Result<> check_default(const Schema& schema, const Json& value, const std::string& path) {
  const std::optional<SchemaRule::Subject> subject = measure(schema.type, value);
  if (!subject)
    return invalid("{} is not of the dataType {}", path,
                   Schema::type_names.at(std::to_underlying(schema.type)));
  for (const SchemaRule& rule : schema.rules) {
    if (!rule.accepts(*subject))
      return invalid("{} breaks the rule {}: {}", path, rule.name, rule.message);
  }
  if (schema.type == Schema::Type::list && !schema.items.empty()) {
    for (std::size_t i = 0; i < value.size(); ++i)
      TRY(check_default(schema.items.front(), value[i], fmt::format("{}[{}]", path, i)));
  }
  if (schema.type != Schema::Type::object) return {};
  for (const Schema& property : schema.properties) {
    if (property.is_required || value.contains(property.key))
      TRY(check_default(property, member(value, property.key), path + "." + property.key));
  }
  return {};
}

std::optional<std::string> check_node(const Json& node) {
  const std::string& type = text_member(node, "dataType");
  if (!member(node, "default").is_null() && member(node, "required") != false)
    return "a default needs \"required\": false";
  if (type == "js" && trim(text_member(node, "js")).empty())
    return "the dataType js needs code in \"js\"";
  static constexpr std::array<std::pair<const char*, const char*>, 3> owners = {
      {{"js", "js"}, {"properties", "object"}, {"items", "arr"}}};
  for (const auto& [name, owner] : owners) {
    if (type != owner && !is_blank(member(node, name)))
      return fmt::format("\"{}\" is only for the dataType {}, and this is {}", name, owner, type);
  }
  bool has_values = false;
  for (const Json& rule : member(node, "rules")) {
    const Result<SchemaRule> parsed = SchemaRule::parse(type, rule);
    if (!parsed)
      return fmt::format("the rule {}: {}", text_member(rule, "type"), parsed.error().message);
    has_values = has_values || text_member(rule, "type") == "values";
  }
  if (type == "enum" && !has_values)
    return "the dataType enum needs a rule {type: \"values\", value: [...]}";
  std::set<std::string> keys;
  for (const Json& property : member(node, "properties")) {
    if (text_member(property, "key").empty()) return "each of its properties needs a key";
    if (!keys.insert(text_member(property, "key")).second)
      return fmt::format("two properties have the key \"{}\"", text_member(property, "key"));
  }
  if (const Json& fallback = member(node, "default"); !fallback.is_null()) {
    const Result<> checked = check_default(Schema(node, {}), fallback, "the default");
    if (!checked) return checked.error().message;
  }
  return std::nullopt;
}

const Shape& node_shape() {
  static const Shape definition = [] {
    const Shape rule =
        shape::object({required("type", shape::choice(SchemaRule::all_names())),
                       optional("value", shape::any()), optional("message", shape::text())});
    return shape::object({optional("key", shape::text()),
                          required("dataType", shape::choice_of(Schema::type_names)),
                          optional("required", shape::boolean()).defaults_to(true),
                          optional("default", shape::any()), optional("rules", shape::list(rule)),
                          optional("properties", shape::list(schema_shape())),
                          optional("items", schema_shape()), optional("js", shape::code()),
                          optional("id", shape::any()).hidden()})
        .where(check_node);
  }();
  return definition;
}

}  // namespace

Shape schema_shape() { return shape::named("Schema", node_shape); }

Schema::Schema(const Json& definition, const CompiledScripts& scripts)
    : key(text_member(definition, "key")),
      type(parse_enum<Type>(type_names, text_member(definition, "dataType")).value()),
      is_required(member(definition, "required") != false) {
  if (const Json& given = member(definition, "default"); !given.is_null()) fallback = given;
  for (const Json& rule : member(definition, "rules"))
    rules.push_back(SchemaRule::parse(text_member(definition, "dataType"), rule).value());
  for (const Json& property : member(definition, "properties"))
    properties.emplace_back(property, scripts);
  if (const Json& item = member(definition, "items"); item.is_object())
    items.emplace_back(item, scripts);

  if (const std::string* compiled = find_compiled(scripts, text_member(definition, "js")))
    validator = {Script{*compiled, "validator." + key}};
}

}  // namespace easel
