#include "worker/routes/route.h"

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

Forecast foresee_node(const Json& node) {
  const std::string& type = text_member(node, "dataType");
  Forecast forecast;
  if (type == "arr") forecast = Forecast::list_of(foresee_node(member(node, "items")));
  if (type == "object") {
    for (const Json& property : member(node, "properties"))
      forecast.add_field(text_member(property, "key"), foresee_node(property));
  }
  return forecast;
}

std::optional<Schema> read_schema(const Json& settings, const char* name,
                                  const CompiledScripts& validators) {
  return member(settings, name).is_object() ? std::optional(Schema(settings.at(name), validators))
                                            : std::nullopt;
}

}  // namespace

Result<> check_route_settings(const Json& settings) {
  for (const char* name : {"querySchema", "paramsSchema"}) {
    const std::string& type = text_member(member(settings, name), "dataType");
    if (!type.empty() && type != "object" && type != "js")
      return invalid("{}: its dataType must be object", name);
  }
  const Json& schema = member(settings, "paramsSchema");
  if (text_member(schema, "dataType") != "object") return {};
  const std::vector<std::string> names = PathPattern(text_member(settings, "path")).param_names();
  const std::set<std::string> in_path(names.begin(), names.end());
  std::set<std::string> in_schema;
  for (const Json& property : member(schema, "properties"))
    in_schema.insert(text_member(property, "key"));
  if (in_path.empty()) return invalid("paramsSchema: the path has no parameters. Set it to null.");
  if (in_path != in_schema)
    return invalid("paramsSchema: must name exactly the path's parameters: {}",
                   fmt::join(in_path, ", "));
  return {};
}

Forecast foresee_body(const Json& settings) {
  if (!member(member(settings, "middlewares"), "before").empty()) return {};
  if (text_member(settings, "method") == "GET") return {.kind = Forecast::Kind::no_body};
  Forecast forecast = foresee_node(member(settings, "bodySchema"));
  forecast.source = "the route's bodySchema";
  forecast.is_request_body = true;
  return forecast;
}

std::vector<Field> route_setting_fields() {
  const Shape chain = shape::list(shape::text()).at_most(100);
  const Shape media_range = shape::text().at_most(255).where(check_media_range);
  return {
      required("method", shape::choice({"GET", "POST", "PUT", "PATCH", "DELETE"}).ignoring_case()),
      required("path", shape::text().at_most(2000).where(check_path),
               "Such as /users/:id or /files/*rest."),
      optional("timeoutSeconds", shape::integer().between(1, limits::timeout_seconds_max))
          .defaults_to(30),
      optional("acceptedContentTypes", shape::list(media_range).at_least(1),
               "Any media types, or ranges such as image/* and */*.")
          .defaults_to(Json::array({media_type::json})),
      optional("cors", Cors::shape().or_null()),
      optional("bodySchema", schema_shape().or_null(),
               "Not JSON Schema. A node is {key, dataType: "
               "str|int|float|bool|object|arr|enum|file|blob|js, required=true, default?, "
               "rules?: [{type, value, message?}], properties?: node[], items?: node, js?}; the "
               "root has no key. Rules: minLength, maxLength, "
               "regex, startsWith, endsWith, contains, notContains, format, min, max, minItems, "
               "maxItems, values, minSize, maxSize, mimeTypes."),
      optional("querySchema", schema_shape().or_null()),
      optional("paramsSchema", schema_shape().or_null()),
      optional("responseSchemas",
               shape::map(shape::text().where(check_status), schema_shape()).or_null(),
               "By status, for /openapi.json and tests."),
      optional("middlewares",
               shape::object({optional("before", chain), optional("after", chain)}).or_null(),
               "Ids or names, in run order. A side that is left out is kept.")};
}

Route::Route(std::string project, const Json& settings, std::shared_ptr<const Plan> canvas_plan,
             const CompiledScripts& validators)
    : project_id(std::move(project)),
      method(text_member(settings, "method")),
      path(text_member(settings, "path")),
      timeout(settings.at("timeoutSeconds").get<int>()),
      body_schema(read_schema(settings, "bodySchema", validators)),
      query_schema(read_schema(settings, "querySchema", validators)),
      params_schema(read_schema(settings, "paramsSchema", validators)),
      plan(std::move(canvas_plan)) {
  for (const Json& type : settings.at("acceptedContentTypes"))
    accepted_types.push_back(to_lower(plain_text(type)));
  if (const Json& setting = member(settings, "cors"); setting.is_object()) cors.emplace(setting);
  const Json& middlewares = member(settings, "middlewares");
  for (const Json& id : member(middlewares, "before")) before.push_back(plain_text(id));
  for (const Json& id : member(middlewares, "after")) after.push_back(plain_text(id));
}

}  // namespace easel
