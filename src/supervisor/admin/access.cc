#include "supervisor/admin/access.h"

#include "base/net/listener.h"

namespace easel {

HttpResponse error_response(int status, std::string_view message) {
  return json_response(status, {{"error", message}});
}

HttpResponse unauthorized(std::string_view message) {
  HttpResponse response = error_response(401, message);
  response.headers.set("WWW-Authenticate", "Bearer realm=\"easel\"");
  return response;
}

HttpResponse method_not_allowed(const char* allowed) {
  HttpResponse response = error_response(405, fmt::format("Use {} here.", allowed));
  response.headers.set("Allow", allowed);
  return response;
}

HttpResponse result_response(const Result<Json>& result) {
  return result ? json_response(200, *result)
                : error_response(http_status(result.error().code), result.error().message);
}

std::optional<HttpResponse> check_host(const Config& config, const HttpRequest& request) {
  const std::string host = request.host_name();
  const auto is_host = [&](const std::string& name) { return equals_ignoring_case(name, host); };
  if (host == "localhost" || host.ends_with(".localhost") || is_ip_address(host) ||
      std::ranges::any_of(config.admin_hosts, is_host)) {
    return std::nullopt;
  }
  return error_response(
      403,
      fmt::format(
          "The Host \"{}\" is not allowed. Add it to admin_hosts under [server] in easel.toml.",
          shorten(host, 100)));
}

std::optional<HttpResponse> check_origin(const HttpRequest& request) {
  if (!request.headers.contains("Origin")) return std::nullopt;
  const std::string origin = to_lower(request.headers.joined("Origin"));
  const std::string host = to_lower(request.headers.get("Host"));
  if (origin == "http://" + host || origin == "https://" + host) return std::nullopt;
  return error_response(
      403, fmt::format("The Origin \"{}\" is not allowed. Only this port's own pages may call it.",
                       shorten(origin, 100)));
}

std::string_view bearer_token(const HttpRequest& request) {
  const auto [scheme, token] = split_once(request.headers.get("Authorization"), ' ');
  return equals_ignoring_case(scheme, "Bearer") ? trim(token) : "";
}

}  // namespace easel
