#include "supervisor/admin/admin_port.h"

#include "base/charset.h"
#include "base/net/port_load.h"
#include "base/net/url.h"
#include "supervisor/admin/access.h"
#include "supervisor/admin/dev_routes.h"
#include "supervisor/admin/editor_files.h"
#include "supervisor/admin/event_stream.h"
#include "supervisor/admin/mcp.h"
#include "supervisor/admin/metrics.h"
#include "supervisor/admin/openapi_page.h"
#include "supervisor/admin/run_routes.h"
#include "supervisor/admin/sign_in.h"
#include "supervisor/tools/calling.h"

namespace easel {
namespace {

constexpr std::string_view tools_prefix = "/api/tools/";

Result<Json> parse_arguments(std::string_view bytes) {
  const std::string text = TRY(decode_text(bytes, "", BadBytes::refuse));
  const std::string_view body = trim(without_bom(text));
  return body.empty() ? Json::object() : parse_json(body);
}

Task<HttpResponse> serve_tool(const Services& services, Token caller, HttpRequest request) {
  Result<Json> arguments = co_await parse_body(services, std::move(request.body), parse_arguments);
  if (!arguments)
    co_return error_response(
        invalid("the body is not JSON: {}", arguments.error().message).error());

  const std::string name = percent_decode(request.path().substr(tools_prefix.size()));
  Result<Json> result =
      co_await call_tool(services, std::move(caller), name, std::move(*arguments));
  co_return co_await result_response(services, std::move(result));
}

// Readiness ignores the store and NATS, since routes are served without them.
HttpResponse serve_readiness(bool is_draining) {
  return is_draining ? json_response(503, {{"status", "draining"}})
                     : json_response(200, {{"status", "ready"}});
}

Task<HttpResponse> dispatch(const Services& services, bool is_draining, HttpRequest request) {
  const std::string path(request.path());

  // The probes skip the Host check: a load balancer may send any Host, and they reveal no data.
  if (path == "/healthz")
    co_return is_read(request) ? json_response(200, {{"status", "ok"}}) : method_not_allowed("GET");
  if (path == "/readyz")
    co_return is_read(request) ? serve_readiness(is_draining) : method_not_allowed("GET");
  if (auto refusal = check_host(services.server.config, request)) co_return std::move(*refusal);
  if (auto refusal = check_origin(request)) co_return std::move(*refusal);
  if (is_dev_path(path)) co_return co_await serve_dev_route(services, std::move(request));
  if (is_editor_path(path))
    co_return co_await serve_editor(services.helper_thread, std::move(request));
  if (path == sign_in_path) co_return co_await serve_sign_in(services.sessions, std::move(request));

  const bool is_link = path == sign_in_links_path;
  const bool is_mcp = path == "/mcp" || path == "/_/admin/mcp";
  const bool is_page = path == "/openapi.json" || path == "/api/events" || path == "/metrics";
  const bool is_run = path.starts_with(runs_prefix);
  if (!is_link && !is_mcp && !is_page && !is_run && !path.starts_with(tools_prefix)) {
    // The editor has a page that says so.
    if (is_read(request) && request.headers.get("Accept").starts_with("text/html")) {
      HttpResponse page = co_await serve_editor(services.helper_thread, std::move(request));
      if (page.status == 200) page.status = 404;
      co_return page;
    }
    co_return error_response(
        404,
        "Nothing is here. This is Easel's admin port: the editor at /, POST /mcp, POST "
        "/api/tools/<name>, /_/dev/<path>, /api/runs/<id>/, and GET "
        "/api/events, /openapi.json, /metrics, /healthz and /readyz.");
  }
  if (is_page && !is_read(request)) co_return method_not_allowed("GET");
  if (!is_page && !is_run && request.method != "POST") co_return method_not_allowed("POST");
  const std::string secret(bearer_token(request));
  Result<std::optional<Token>> found = co_await authenticate(services.sessions, secret);
  if (!found) co_return store_failure_response(found.error());
  std::optional<Token>& caller = *found;
  if (!caller) co_return unauthorized("Send a valid token as \"Authorization: Bearer <token>\".");
  if (is_link) co_return co_await serve_sign_in_link(services, secret);
  if (path == "/api/events") co_return serve_events(services, std::move(*caller));
  if (path == "/metrics") co_return co_await serve_metrics(services, *caller);
  if (is_page) co_return co_await serve_openapi(services, std::move(*caller), std::move(request));
  if (is_run) co_return co_await serve_run_route(services, std::move(*caller), std::move(request));
  if (is_mcp) co_return co_await serve_mcp(services, std::move(*caller), std::move(request));
  co_return co_await serve_tool(services, std::move(*caller), std::move(request));
}

Task<HttpResponse> serve_admin(const Services& services, const bool& is_draining,
                               HttpRequest request) {
  const bool is_dev_route = is_dev_path(request.path());
  HttpResponse response = co_await dispatch(services, is_draining, std::move(request));
  response.headers.set("X-Content-Type-Options", "nosniff");
  if (response.status == 503 && !is_dev_route) set_retry_after(response);
  co_return response;
}

// Rewrites the HTTP server's own refusals, which have `message`, into this port's form, which has
// `error`.
void reword(const HttpRequest& request, HttpResponse& refusal) {
  if (is_dev_path(request.path())) return;
  const Json said = parse_json(refusal.body).value();
  refusal.body = error_response(refusal.status, text_member(said, "message")).body;
}

}  // namespace

HttpHandler admin_handler(const Services& services, const bool& is_draining) {
  return {.answer = std::bind_front(serve_admin, std::cref(services), std::cref(is_draining)),
          .adapt_refusal = reword,
          .on_overload = [&services](Overload reason) {
            services.traffic.count_refusal(overload_names.at(std::to_underlying(reason)));
          }};
}

}  // namespace easel
