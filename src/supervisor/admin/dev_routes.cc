#include "supervisor/admin/dev_routes.h"

#include "supervisor/admin/access.h"
#include "supervisor/tools/access/host_access.h"
#include "supervisor/tools/runs/route_call.h"

namespace easel {
namespace {

constexpr std::string_view project_header = "x-easel-project";

// The request without its HTTP part: which routes the caller may reach. `wanted` is a project's id
// or name, or "" for all.
DevRequest scope_for(Session& session, const Token& caller, const std::string& wanted) {
  DevRequest request;
  for (const Project& project : session.store().projects.all()) {
    const bool is_wanted = wanted.empty() || wanted == project.id || wanted == project.name;
    if (!is_wanted || !caller.sees(project.id)) continue;
    request.project_ids.push_back(project.id);
    std::ranges::move(routes_closed_to(session, caller, project.id),
                      std::back_inserter(request.closed_route_ids));
  }
  return request;
}

}  // namespace

bool is_dev_path(std::string_view path) {
  return path.starts_with(dev_prefix) && (path == dev_prefix || path[dev_prefix.size()] == '/');
}

Task<HttpResponse> serve_dev_route(const Services& services, HttpRequest request) {
  const auto found =
      co_await authenticate(services.sessions, std::string(request.headers.get(dev_token_header)));
  if (!found) co_return store_failure_response(found.error());
  const std::optional<Token>& caller = *found;
  if (!caller || caller->role < Role::creator)
    co_return unauthorized(
        fmt::format("Send a creator or admin token in the header {}.", dev_token_header));

  if (const Result<> caught_up = co_await services.publisher.catch_up(); !caught_up)
    co_return store_failure_response(caught_up.error());
  Result<DevRequest> call = co_await services.sessions.read(
      [token = *caller, wanted = std::string(request.headers.get(project_header))](
          Session& session) { return scope_for(session, token, wanted); });
  if (!call) co_return store_failure_response(call.error());

  request.headers.remove(dev_token_header);
  request.headers.remove(project_header);
  request.target.erase(0, dev_prefix.size());
  if (!request.target.starts_with('/')) request.target.insert(0, "/");
  call->http = std::move(request);

  Result<DevReply> reply = co_await call_draft(services, std::move(*call));
  if (!reply) co_return error_response(http_status(reply.error().code), reply.error().message);
  // A draft's page must not run with this port's origin.
  reply->http.headers.add("Content-Security-Policy", "sandbox");
  co_return std::move(reply->http);
}

}  // namespace easel
