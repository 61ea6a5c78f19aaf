#include "supervisor/admin/run_routes.h"

#include "base/net/url.h"
#include "supervisor/admin/access.h"
#include "supervisor/tools/calling.h"
#include "supervisor/tools/runs/run_results.h"

namespace easel {
namespace {

// `rerun` is a list, so it may be repeated, or have commas.
Json arguments_of(const HttpRequest& request, std::string_view run_id) {
  Json arguments = Json::object();
  for (const auto& [name, value] : parse_query(request.query())) {
    if (name == "rerun") {
      for (const std::string_view key : split(value, ',')) arguments[name].push_back(key);
    } else {
      arguments[name] = value;
    }
  }
  arguments["runId"] = run_id;
  return arguments;
}

}  // namespace

Task<HttpResponse> serve_run_route(const Services& services, Token caller, HttpRequest request) {
  const auto [id, name] = split_once(request.path().substr(runs_prefix.size()), '/');
  Json arguments = arguments_of(request, id);
  if (name == "retry") {
    if (request.method != "POST") co_return method_not_allowed("POST");
    Result<Json> retried = co_await call_tool(services, caller, "retry_run", std::move(arguments));
    co_return co_await result_response(services, std::move(retried));
  }
  if (name != "steps.json" && name != "flow_snapshot.json")
    co_return error_response(404, "A run has steps.json, flow_snapshot.json and retry.");
  if (!is_read(request)) co_return method_not_allowed("GET");
  Result<Json> result;
  if (name == "steps.json") {
    result = co_await call_tool(services, caller, "get_run", std::move(arguments));
    if (result) result = Json(std::move(result->at("steps")));
  } else {
    result = co_await services.sessions.read(
        [caller, run_id = std::string(id)](Session& session) -> Result<Json> {
          return show_snapshot(session, caller, TRY(find_run(session, caller, run_id)));
        });
    if (!result && result.error().code == ErrorCode::not_found)
      co_return error_response(404, result.error().message);
  }
  co_return co_await result_response(services, std::move(result));
}

}  // namespace easel
