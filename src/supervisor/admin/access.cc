#include "supervisor/admin/access.h"

#include "base/net/listener.h"

namespace easel {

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

Task<Result<std::optional<Token>>> authenticate(Sessions& sessions, std::string secret) {
  return sessions.read([secret = std::move(secret)](Session& session) {
    return session.store().tokens.authenticate(secret);
  });
}

}  // namespace easel
