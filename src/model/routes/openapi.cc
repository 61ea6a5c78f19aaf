#include "model/routes/openapi.h"

#include <re2/re2.h>

#include "base/net/http_wire.h"
#include "model/routes/route_settings.h"

namespace easel {
namespace {

using Type = RouteSchema::Type;
using Segment = PathPattern::Segment;

// Escapes the text for a JavaScript pattern in Unicode mode, which allows no other escapes than
// these.
std::string literally(const Json& text) {
  static const RE2 special(R"(([\\^$.*+?()[\]{}|/]))");
  std::string pattern = plain_text(text);
  RE2::GlobalReplace(&pattern, special, R"(\\\1)");
  return pattern;
}

Json constraint(const SchemaRule& rule) {
  const auto& [name, value, message, pattern] = rule;
  if (name == "min" || name == "max") return {{name + "imum", value}};
  if (name.ends_with("Length") || name.ends_with("Items"))
    return {{name, std::max<std::int64_t>(value.get<std::int64_t>(), 0)}};
  if (name == "values") return {{"enum", value}};
  if (name == "regex") return {{"pattern", value}};
  if (name == "startsWith") return {{"pattern", "^" + literally(value)}};
  if (name == "endsWith") return {{"pattern", literally(value) + "$"}};
  if (name == "contains") return {{"pattern", literally(value)}};
  if (name == "notContains") return {{"not", {{"pattern", literally(value)}}}};
  if (name != "format") return {{"description", message}};  // JSON Schema has no words for files
  const std::string format = plain_text(value);
  return {{"format", format.starts_with("uuid") ? "uuid"
                     : format == "url"          ? "uri"
                     : format == "datetime"     ? "date-time"
                                                : format}};
}

Json to_json_schema(const RouteSchema& schema) {
  static constexpr std::array<std::string_view, RouteSchema::type_names.size()> types = {
      "string", "integer", "number", "boolean", "object", "array", "", "string", "string", ""};
  Json json = Json::object();
  if (const std::string_view type = types.at(std::to_underlying(schema.type)); !type.empty())
    json["type"] = type;
  if (schema.type == Type::file || schema.type == Type::blob) json["format"] = "binary";
  if (schema.fallback) json["default"] = *schema.fallback;
  for (const SchemaRule& rule : schema.rules) {
    Json more = constraint(rule);
    if (json.contains(more.begin().key())) {
      json["allOf"].push_back(std::move(more));
    } else {
      merge_members(json, more);
    }
  }
  if (schema.type == Type::list && !schema.items.empty())
    json["items"] = to_json_schema(schema.items.front());
  if (schema.type != Type::object) return json;
  for (const RouteSchema& property : schema.properties) {
    json["properties"][property.key] = to_json_schema(property);
    if (property.is_required) json["required"].push_back(property.key);
  }
  return json;
}

// `shown` is the path that the document has, whose parameters may have other names.
Json parameters(const RouteSettings& route, const PathPattern& shown) {
  Json list = Json::array();
  for (std::size_t i = 0; i < shown.segments.size(); ++i) {
    if (shown.segments[i].type == Segment::Type::literal) continue;
    Json schema = {{"type", "string"}};
    for (const RouteSchema& property :
         route.params_schema ? route.params_schema->properties : std::vector<RouteSchema>()) {
      if (property.key == route.path.segments[i].text) schema = to_json_schema(property);
    }
    list.push_back({{"name", shown.segments[i].text},
                    {"in", "path"},
                    {"required", true},
                    {"schema", std::move(schema)}});
  }
  for (const RouteSchema& property :
       route.query_schema ? route.query_schema->properties : std::vector<RouteSchema>()) {
    list.push_back({{"name", property.key},
                    {"in", "query"},
                    {"required", property.is_required},
                    {"schema", to_json_schema(property)}});
  }
  return list;
}

// A body that cannot be parsed gets the message alone.
constexpr std::string_view refusal_schema = R"({
  "type": "object", "required": ["message"], "properties": {
    "message": {"type": "string"},
    "errors": {"type": "array", "items": {
      "type": "object", "required": ["path", "property", "errors"], "properties": {
        "path": {"type": "string"}, "property": {"type": "string"},
        "errors": {"type": "array", "items": {}}}}}}})";

Json json_response(std::string_view description, Json schema) {
  Json json = {{"description", description}};
  json["content"][std::string(media_type::json)]["schema"] = std::move(schema);
  return json;
}

Json responses(const RouteSettings& route, const Json& schemas) {
  Json json = Json::object();
  for (const auto& [status, definition] : schemas.items()) {
    json[status] =
        json_response(status_text(std::stoi(status)), to_json_schema(RouteSchema(definition)));
  }
  if (json.empty()) json["200"] = {{"description", "The route's answer"}};
  if ((route.body_schema || route.query_schema || route.params_schema) && !json.contains("400"))
    json["400"] = json_response("Validation failed", Json::parse(refusal_schema));
  return json;
}

Json operation(const DescribedRoute& described, const RouteSettings& route,
               const PathPattern& shown) {
  Json json = {{"operationId", described.id}, {"summary", described.name}};
  if (!described.description.empty()) json["description"] = described.description;
  if (Json list = parameters(route, shown); !list.empty()) json["parameters"] = std::move(list);
  if (route.method != "GET" && (route.method != "DELETE" || route.body_schema)) {
    json["requestBody"]["required"] = route.body_schema && route.body_schema->is_required;
    for (const std::string& type : route.accepted_types) {
      json["requestBody"]["content"][type]["schema"] =
          route.body_schema ? to_json_schema(*route.body_schema) : Json::object();
    }
  }
  json["responses"] = responses(route, member(described.settings.json(), "responseSchemas"));
  return json;
}

std::string path_template(const PathPattern& path, bool has_names) {
  std::string text;
  for (const auto& [type, name] : path.segments)
    text +=
        type == Segment::Type::literal ? "/" + name : fmt::format("/{{{}}}", has_names ? name : "");
  return text.empty() ? "/" : text;
}

}  // namespace

Json describe_as_openapi(std::span<const DescribedRoute> routes, const std::string& server_url) {
  Json paths = Json::object();
  // OpenAPI allows no two paths that differ only in the names of their parameters.
  std::map<std::string, PathPattern> shown_paths;
  for (const DescribedRoute& described : routes) {
    const RouteSettings route(described.settings);
    const PathPattern& shown =
        shown_paths.emplace(path_template(route.path, false), route.path).first->second;
    Json& slot = paths[path_template(shown, true)][to_lower(route.method)];
    if (slot.is_null()) slot = operation(described, route, shown);
  }
  return {{"openapi", "3.1.0"},
          {"info", {{"title", "Easel routes"}, {"version", "1"}}},
          {"servers", Json::array({{{"url", server_url}}})},
          {"paths", std::move(paths)}};
}

}  // namespace easel
