#include "supervisor/admin/dev_routes.h"

#include "supervisor/admin/access.h"
#include "supervisor/tools/access/host_access.h"

namespace easel {
namespace {

constexpr std::string_view project_header = "x-easel-project";

}  // namespace

bool is_dev_path(std::string_view path) {
  return path.starts_with(dev_prefix) && (path == dev_prefix || path[dev_prefix.size()] == '/');
}

Task<HttpResponse> serve_dev_route(Supervisor& server, HttpRequest request) {
  const std::optional<Token> caller =
      server.store().tokens.authenticate(request.headers.get(dev_token_header));
  if (!caller || caller->role < Role::creator)
    co_return unauthorized(
        fmt::format("Send a creator or admin token in the header {}.", dev_token_header));

  co_await server.catch_up();
  DevRequest call;
  const std::string_view wanted = request.headers.get(project_header);
  for (const Project& project : server.store().projects.all()) {
    const bool is_wanted = wanted.empty() || wanted == project.id || wanted == project.name;
    if (!is_wanted || !caller->sees(project.id)) continue;
    call.project_ids.push_back(project.id);
    std::ranges::move(routes_closed_to(server, *caller, project.id),
                      std::back_inserter(call.closed_route_ids));
  }
  request.headers.remove(dev_token_header);
  request.headers.remove(project_header);
  request.target.erase(0, dev_prefix.size());
  if (!request.target.starts_with('/')) request.target.insert(0, "/");
  call.http = std::move(request);

  Result<DevReply> reply = co_await server.call_development(std::move(call));
  if (!reply) co_return error_response(http_status(reply.error().code), reply.error().message);
  // A draft's page must not run with this port's origin.
  reply->http.headers.add("Content-Security-Policy", "sandbox");
  co_return std::move(reply->http);
}

}  // namespace easel
