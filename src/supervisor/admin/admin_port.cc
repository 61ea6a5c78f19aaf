#include "supervisor/admin/admin_port.h"

#include "supervisor/admin/access.h"
#include "supervisor/admin/dev_routes.h"
#include "supervisor/admin/editor_files.h"
#include "supervisor/admin/event_stream.h"
#include "supervisor/admin/mcp.h"
#include "supervisor/admin/metrics.h"
#include "supervisor/admin/openapi_page.h"
#include "supervisor/admin/run_routes.h"
#include "supervisor/admin/sign_in.h"
#include "base/charset.h"
#include "base/net/port_load.h"
#include "base/net/url.h"
#include "supervisor/tools/registry.h"

namespace easel {
namespace {

constexpr std::string_view tools_prefix = "/api/tools/";

Task<HttpResponse> serve_tool(Supervisor& server, Token caller, HttpRequest request) {
  const Result<std::string> text = decode_text(request.body, "", BadBytes::refuse);
  if (!text)
    co_return error_response(400, "Invalid input: the body is not JSON: " + text.error().message);
  const std::string_view body = trim(without_bom(*text));
  Result<Json> arguments = body.empty() ? Json::object() : parse_json(body);
  if (!arguments)
    co_return error_response(400,
                             "Invalid input: the body is not JSON: " + arguments.error().message);
  const std::string name = percent_decode(request.path().substr(tools_prefix.size()));
  co_return result_response(
      co_await call_tool(server, std::move(caller), name, std::move(*arguments)));
}

// Routes are answered without the store and NATS, so those do not count.
HttpResponse serve_readiness(const Supervisor& server) {
  return server.is_draining() ? json_response(503, {{"status", "draining"}})
                              : json_response(200, {{"status", "ready"}});
}

Task<HttpResponse> dispatch(Supervisor& server, HttpRequest request) {
  const std::string path(request.path());
  SignInLinks& links = server.store().sign_in_links;

  // A load balancer's probe comes with whatever Host it likes, and learns nothing from this.
  if (path == "/healthz")
    co_return is_read(request) ? json_response(200, {{"status", "ok"}}) : method_not_allowed("GET");
  if (path == "/readyz")
    co_return is_read(request) ? serve_readiness(server) : method_not_allowed("GET");
  if (auto refusal = check_host(server.config(), request)) co_return std::move(*refusal);
  if (auto refusal = check_origin(request)) co_return std::move(*refusal);
  if (is_dev_path(path)) co_return co_await serve_dev_route(server, std::move(request));
  if (is_editor_path(path)) co_return serve_editor(request);
  if (path == sign_in_path) co_return serve_sign_in(links, request);

  const bool is_link = path == sign_in_links_path;
  const bool is_mcp = path == "/mcp" || path == "/_/admin/mcp";
  const bool is_page = path == "/openapi.json" || path == "/api/events" || path == "/metrics";
  const bool is_run = path.starts_with(runs_prefix);
  if (!is_link && !is_mcp && !is_page && !is_run && !path.starts_with(tools_prefix)) {
    co_return error_response(
        404,
        "Nothing is here. This is Easel's admin port: the editor at /, POST /mcp, POST "
        "/api/tools/<name>, /_/dev/<path>, /api/runs/<id>/, and GET "
        "/api/events, /openapi.json, /metrics, /healthz and /readyz.");
  }
  if (is_page && !is_read(request)) co_return method_not_allowed("GET");
  if (!is_page && !is_run && request.method != "POST") co_return method_not_allowed("POST");
  std::optional<Token> caller = server.store().tokens.authenticate(bearer_token(request));
  if (!caller) co_return unauthorized("Send a valid token as \"Authorization: Bearer <token>\".");
  if (is_link)
    co_return json_response(200, {{"path", links.issue(std::string(bearer_token(request)))}});
  if (path == "/api/events") co_return serve_events(server, std::move(*caller));
  if (path == "/metrics") co_return co_await serve_metrics(server, *caller);
  if (is_page) co_return serve_openapi(server, *caller, request);
  if (is_run) co_return co_await serve_run_route(server, std::move(*caller), std::move(request));
  if (is_mcp) co_return co_await serve_mcp(server, std::move(*caller), std::move(request));
  co_return co_await serve_tool(server, std::move(*caller), std::move(request));
}

Task<HttpResponse> serve_admin(Supervisor& server, HttpRequest request) {
  const bool is_dev_route = is_dev_path(request.path());
  HttpResponse response;
  try {
    response = co_await dispatch(server, std::move(request));
  } catch (const StoreOutage&) {
    // The caller may have no token, so the cause stays in the log.
    response = error_response(503, "The store is out of reach. Try again soon.");
  }
  response.headers.set("X-Content-Type-Options", "nosniff");
  if (response.status == 503 && !is_dev_route) set_retry_after(response);
  co_return response;
}

// Routes say `message`, and this port says `error`.
void reword(const HttpRequest& request, HttpResponse& refusal) {
  if (is_dev_path(request.path())) return;
  const Json said = parse_json(refusal.body).value();
  refusal.body = error_response(refusal.status, text_member(said, "message")).body;
}

}  // namespace

HttpHandler admin_handler(Supervisor& server) {
  return {.answer = std::bind_front(serve_admin, std::ref(server)),
          .adapt_refusal = reword,
          .on_overload = [&server](Overload reason) {
            server.traffic().count_refusal(overload_names.at(std::to_underlying(reason)));
          }};
}

}  // namespace easel
