#include "model/routes/route_schema.h"

#include <cmath>
#include <set>

#include "base/text.h"

namespace easel {
namespace {

// Nothing if the value has the wrong type.
std::optional<SchemaRule::Subject> measure(RouteSchema::Type type, const Json& value) {
  using Type = RouteSchema::Type;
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
Result<> check_default(const RouteSchema& schema, const Json& value, const std::string& path) {
  const std::optional<SchemaRule::Subject> subject = measure(schema.type, value);
  if (!subject)
    return invalid("{} is not of the dataType {}", path,
                   RouteSchema::type_names.at(std::to_underlying(schema.type)));
  for (const SchemaRule& rule : schema.rules) {
    if (!rule.accepts(*subject))
      return invalid("{} breaks the rule {}: {}", path, rule.name, rule.message);
  }
  if (schema.type == RouteSchema::Type::list && !schema.items.empty()) {
    for (std::size_t i = 0; i < value.size(); ++i)
      TRY(check_default(schema.items.front(), value[i], fmt::format("{}[{}]", path, i)));
  }
  if (schema.type != RouteSchema::Type::object) return {};
  for (const RouteSchema& property : schema.properties) {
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
    const Result<> checked = check_default(RouteSchema(node), fallback, "the default");
    if (!checked) return checked.error().message;
  }
  return std::nullopt;
}

const Schema& node_format() {
  static const Schema definition = [] {
    const Schema rule =
        schema::object({required("type", schema::choice(SchemaRule::all_names())),
                        optional("value", schema::any()), optional("message", schema::text())});
    return schema::object({optional("key", schema::text()),
                           required("dataType", schema::choice_of(RouteSchema::type_names)),
                           optional("required", schema::boolean()).defaults_to(true),
                           optional("default", schema::any()),
                           optional("rules", schema::list(rule)),
                           optional("properties", schema::list(route_schema_format())),
                           optional("items", route_schema_format()), optional("js", schema::code()),
                           optional("id", schema::any()).hidden()})
        .where(check_node);
  }();
  return definition;
}

}  // namespace

Schema route_schema_format() { return schema::named("Schema", node_format); }

RouteSchema::RouteSchema(const Json& definition)
    : key(text_member(definition, "key")),
      type(parse_enum<Type>(type_names, text_member(definition, "dataType")).value()),
      is_required(member(definition, "required") != false),
      validator(text_member(definition, "js")) {
  if (const Json& given = member(definition, "default"); !given.is_null()) fallback = given;
  for (const Json& rule : member(definition, "rules"))
    rules.push_back(SchemaRule::parse(text_member(definition, "dataType"), rule).value());
  for (const Json& property : member(definition, "properties")) properties.emplace_back(property);
  if (const Json& item = member(definition, "items"); item.is_object()) items.emplace_back(item);
}

}  // namespace easel
