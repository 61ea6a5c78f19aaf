#include "model/routes/route_settings.h"

#include <set>

#include "base/limits.h"
#include "base/net/http_message.h"

namespace easel {
namespace {

std::optional<std::string> check_path(const Json& path) {
  return PathPattern::check(path.get_ref<const std::string&>());
}

std::optional<std::string> check_status(const Json& key) {
  const auto& text = key.get_ref<const std::string&>();
  if (text.size() == 3 && std::ranges::all_of(text, is_digit) && text >= "200" && text < "600")
    return std::nullopt;
  return fmt::format("\"{}\" is not a status from 200 to 599", shorten(text, 20));
}

std::optional<std::string> check_media_range(const Json& range) {
  const auto [type, subtype] = split_once(range.get_ref<const std::string&>(), '/');
  if (is_http_token(type) && is_http_token(subtype) && (type != "*" || subtype == "*"))
    return std::nullopt;
  return fmt::format("{} is not a media type such as text/csv, image/* or */*", to_text(range));
}

InferredType infer_node(const Json& node) {
  const std::string& type = text_member(node, "dataType");
  InferredType inferred;
  if (type == "arr") inferred = InferredType::list_of(infer_node(member(node, "items")));
  if (type == "object") {
    for (const Json& property : member(node, "properties"))
      inferred.add_field(text_member(property, "key"), infer_node(property));
  }
  return inferred;
}

std::optional<RouteSchema> read_schema(const Json& settings, const char* name) {
  return member(settings, name).is_object() ? std::optional(RouteSchema(settings.at(name)))
                                            : std::nullopt;
}

}  // namespace

Result<> check_route_settings(const Document<ItemSettings>& settings) {
  for (const char* name : {"querySchema", "paramsSchema"}) {
    const std::string& type = text_member(member(settings.json(), name), "dataType");
    if (!type.empty() && type != "object" && type != "js")
      return invalid_field(name, "its dataType must be object");
  }
  const Json& schema = member(settings.json(), "paramsSchema");
  if (text_member(schema, "dataType") != "object") return {};
  const std::vector<std::string> names = PathPattern(settings->path).param_names();
  const std::set<std::string> in_path(names.begin(), names.end());
  std::set<std::string> in_schema;
  for (const Json& property : member(schema, "properties"))
    in_schema.insert(text_member(property, "key"));
  if (in_path.empty())
    return invalid_field("paramsSchema", "the path has no parameters. Set it to null.");
  if (in_path != in_schema)
    return invalid_field("paramsSchema", "must name exactly the path's parameters: {}",
                         fmt::join(in_path, ", "));
  return {};
}

InferredType infer_body(const Document<ItemSettings>& settings) {
  if (!settings->middlewares.before.empty()) return {};
  if (settings->method == "GET") return {.kind = InferredType::Kind::no_body};
  InferredType inferred = infer_node(member(settings.json(), "bodySchema"));
  inferred.source = "the route's bodySchema";
  inferred.is_request_body = true;
  return inferred;
}

std::vector<Field> route_setting_fields() {
  const Schema chain = schema::list(schema::text()).at_most(100);
  const Schema media_range = schema::text().at_most(255).where(check_media_range);
  return {
      required("method", schema::choice({"GET", "POST", "PUT", "PATCH", "DELETE"}).ignoring_case()),
      required("path", schema::text().at_most(2000).where(check_path),
               "Such as /users/:id or /files/*rest."),
      optional("timeoutSeconds", schema::integer().between(1, limits::timeout_seconds_max))
          .defaults_to(30),
      optional("acceptedContentTypes", schema::list(media_range).at_least(1),
               "Any media types, or ranges such as image/* and */*.")
          .defaults_to(Json::array({media_type::json})),
      optional("cors", Cors::schema().or_null()),
      optional("bodySchema", route_schema_format().or_null(),
               "Not JSON Schema. A node is {key, dataType: "
               "str|int|float|bool|object|arr|enum|file|blob|js, required=true, default?, "
               "rules?: [{type, value, message?}], properties?: node[], items?: node, js?}; the "
               "root has no key. Rules: minLength, maxLength, "
               "regex, startsWith, endsWith, contains, notContains, format, min, max, minItems, "
               "maxItems, values, minSize, maxSize, mimeTypes."),
      optional("querySchema", route_schema_format().or_null()),
      optional("paramsSchema", route_schema_format().or_null()),
      optional("responseSchemas",
               schema::map(schema::text().where(check_status), route_schema_format()).or_null(),
               "By status, for /openapi.json and tests."),
      optional("middlewares",
               schema::object({optional("before", chain), optional("after", chain)}).or_null(),
               "Ids or names, in run order. A side that is left out is kept.")};
}

RouteSettings::RouteSettings(const Document<ItemSettings>& settings)
    : method(settings->method),
      path(settings->path),
      timeout(settings->timeout_seconds.value()),
      body_schema(read_schema(settings.json(), "bodySchema")),
      query_schema(read_schema(settings.json(), "querySchema")),
      params_schema(read_schema(settings.json(), "paramsSchema")),
      middlewares(settings->middlewares) {
  for (const std::string& type : settings->accepted_content_types)
    accepted_types.push_back(to_lower(type));
  if (const Json& rules = member(settings.json(), "cors"); rules.is_object()) cors.emplace(rules);
}

}  // namespace easel
