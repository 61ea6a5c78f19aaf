#include "tools/route_call.h"

#include "base/charset.h"
#include "base/crypto.h"
#include "net/header_value.h"
#include "net/url.h"
#include "routes/route.h"
#include "tools/drafts.h"
#include "tools/host_access.h"

namespace easel {
namespace {

constexpr std::size_t body_chars_shown_max = 10'000;

// A list stands for a name that is repeated.
std::vector<NamedText> flatten(const Json& fields) {
  std::vector<NamedText> pairs;
  for (const auto& [name, value] : fields.items()) {
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
      if (!item.is_null()) pairs.emplace_back(name, plain_text(item));
    }
  }
  return pairs;
}

std::string encode_query(const Json& fields) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : flatten(fields))
    parts.push_back(percent_encode(name) + "=" + percent_encode(value));
  return join(parts, "&");
}

Result<> fill_path(const PathPattern& pattern, const Json& params, DevRequest& request) {
  using Type = PathPattern::Segment::Type;
  std::string& path = request.http.target;
  for (const auto& [type, name] : pattern.segments) {
    if (type == Type::literal) {
      path += "/" + name;
      continue;
    }
    const Json& given = member(params, name);
    if (given.is_null() || (given == "" && type == Type::param))
      return invalid("Missing path param \"{}\"", name);
    const std::string value = plain_text(given);
    request.params.emplace_back(name, value);
    for (const std::string_view part :
         type == Type::rest ? split(value, '/') : std::vector<std::string_view>{value})
      path += "/" + percent_encode(part);
  }
  if (path.empty()) path = "/";
  return {};
}

void fill_multipart(const Json& fields, HttpRequest& request) {
  const std::string boundary = to_hex(random_bytes(16));
  request.headers.set("Content-Type",
                      fmt::format("{}; boundary={}", media_type::multipart, boundary));
  for (auto& [name, value] : flatten(fields)) {
    std::erase_if(name, [](char c) { return c == '"' || is_control(c); });
    request.body += fmt::format("--{}\r\nContent-Disposition: form-data; name=\"{}\"\r\n\r\n{}\r\n",
                                boundary, name, value);
  }
  request.body += fmt::format("--{}--\r\n", boundary);
}

void fill_body(const Json& body, const Json& accepted_types, HttpRequest& request) {
  if (!request.headers.contains("Content-Type")) {
    const bool takes_json = std::ranges::count(accepted_types, Json(media_type::json)) > 0;
    request.headers.set("Content-Type", takes_json ? std::string(media_type::json)
                                                   : plain_text(accepted_types.front()));
  }
  const std::string type = HeaderValue(request.headers.get("Content-Type")).main;
  if (body.is_object() && type == media_type::multipart) return fill_multipart(body, request);
  request.body =
      body.is_object() && type == media_type::form ? encode_query(body) : plain_text(body);
}

Result<DevRequest> build_request(const Call& call, const Item& route) {
  DevRequest request{.http = {.method = text_member(route.settings, "method")},
                     .route_id = route.id,
                     .wants_trace = true};
  TRY(fill_path(PathPattern(text_member(route.settings, "path")), call["params"], request));
  if (const std::string query = encode_query(call["query"]); !query.empty())
    request.http.target += "?" + query;
  for (const auto& [name, value] : flatten(call["headers"])) {
    if (const auto checked = check_header(name, value); !checked)
      return invalid("headers: {}", checked.error().message);
    if (!equals_ignoring_case(name, "Accept-Encoding")) request.http.headers.add(name, value);
  }
  if (call.has("body"))
    fill_body(call["body"], route.settings.at("acceptedContentTypes"), request.http);
  return request;
}

Json shown_body(const HttpResponse& response) {
  if (response.body.empty()) return nullptr;
  const auto text = decode_text(response.body, "", BadBytes::refuse);
  if (!text) return fmt::format("({} that are not text)", count_of(response.body.size(), "byte"));
  const std::string shown = shorten(*text, body_chars_shown_max);
  const bool is_whole_json =
      shown == *text && is_json_type(HeaderValue(response.headers.get("Content-Type")).main);
  return is_whole_json ? parse_json(shown).value_or(shown) : Json(shown);
}

Task<Result<Json>> call_route(const Call& call) {
  const Item route = CO_TRY(call.item(Kind::route, call.text("routeId")));
  if (!flag_member(route.fields, "devActive")) {
    co_return fail(
        ErrorCode::conflict,
        "The route is switched off in development. Call save_route with devActive: true.");
  }
  CO_TRY(check_may_run(call, route));
  DevRequest request = CO_TRY(build_request(call, route));
  const Instant start = Clock::now();
  DevReply reply = CO_TRY(co_await call.server.call_development(std::move(request)));

  Json result = {{"status", reply.http.status},
                 {"contentType", reply.http.headers.get("Content-Type")},
                 {"headers", reply.http.headers.to_object()},
                 {"body", shown_body(reply.http)},
                 {"durationMs", in_milliseconds(Clock::now() - start)}};
  merge_members(result, reply.debug);
  if (!flag_member(route.fields, "devRecordExecution") &&
      !flag_member(route.fields, "devTracingEnabled"))
    result.erase("trace");
  if (!call.flag("debug")) {
    for (const char* name : {"error", "trace", "logs"}) result.erase(name);
  }
  if (const std::string warning = stale_draft_warning(route); !warning.empty())
    result["warning"] = warning;
  co_return result;
}

}  // namespace

Tool call_route_tool() {
  const Shape fields = shape::map(shape::text(), shape::any());
  return {.name = "call_route",
          .description =
              "Run a route's draft in development. Gives the reply, the real error and a trace of "
              "the blocks.",
          .role = Role::creator,
          .effect = Tool::Effect::destroys,
          .arguments = {required("routeId", shape::text()),
                        optional("params", fields, "Path parameters."), optional("query", fields),
                        optional("headers", fields),
                        optional("body", shape::any(), "Text is sent as it is."),
                        optional("debug", shape::boolean()).defaults_to(true)},
          .run_async = call_route,
          .is_quiet = true};
}

}  // namespace easel
