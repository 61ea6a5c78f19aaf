#include "model/routes/cors.h"

namespace easel {
namespace {

std::optional<std::string> check_origin(const Json& value) {
  const auto& origin = value.get_ref<const std::string&>();
  const std::size_t host = origin.find("://");
  if (origin == "*" || (host != std::string::npos && is_word(origin.substr(0, host), "+-.") &&
                        is_word(origin.substr(host + 3), "-_.:[]"))) {
    return std::nullopt;
  }
  return "must be * or an origin such as https://app.example.com, with no path or trailing /";
}

std::optional<std::string> check_header_name(const Json& name) {
  if (is_http_token(name.get_ref<const std::string&>())) return std::nullopt;
  return "is not a header name";
}

std::optional<std::string> check_credentials(const Json& setting) {
  if (!flag_member(setting, "credentials") ||
      std::ranges::count(setting.at("origins"), Json("*")) == 0)
    return std::nullopt;
  return "credentials need a list of origins: with *, any site could act as a signed-in user";
}

}  // namespace

Schema Cors::schema() {
  return schema::object(
             {required("origins", schema::list(schema::text().where(check_origin)).between(1, 100)),
              optional("headers",
                       schema::list(schema::text().where(check_header_name)).at_most(100)),
              optional("credentials", schema::boolean())})
      .where(check_credentials);
}

Cors::Cors(const Json& setting)
    : origins_(setting.at("origins").get<std::vector<std::string>>()),
      allows_credentials_(flag_member(setting, "credentials")) {
  if (const Json& names = member(setting, "headers"); names.is_array())
    headers_ = join(names.get<std::vector<std::string>>(), ", ");
}

void Cors::add_headers(std::string_view origin, Headers& reply) const {
  if (std::ranges::count(origins_, "*") > 0) return reply.set("Access-Control-Allow-Origin", "*");
  reply.add("Vary", "Origin");
  if (std::ranges::none_of(origins_, [&](const std::string& allowed) {
        return equals_ignoring_case(allowed, origin);
      }))
    return;
  reply.set("Access-Control-Allow-Origin", origin);
  if (allows_credentials_) reply.set("Access-Control-Allow-Credentials", "true");
}

HttpResponse Cors::answer_preflight(const HttpRequest& request, std::string_view methods) const {
  HttpResponse response{.status = 204};
  response.headers.set("Allow", methods);
  add_headers(request.headers.get("Origin"), response.headers);
  if (!response.headers.contains("Access-Control-Allow-Origin")) return response;

  response.headers.set("Access-Control-Allow-Methods", methods);
  const std::string headers =
      headers_.value_or(request.headers.joined("Access-Control-Request-Headers"));
  if (!headers.empty()) response.headers.set("Access-Control-Allow-Headers", headers);
  if (!headers_) response.headers.add("Vary", "Access-Control-Request-Headers");
  response.headers.set("Access-Control-Max-Age", "600");
  return response;
}

}  // namespace easel
