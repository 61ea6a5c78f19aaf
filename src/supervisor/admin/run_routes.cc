#include "supervisor/admin/run_routes.h"

#include "supervisor/admin/access.h"
#include "base/net/url.h"
#include "supervisor/tools/registry.h"
#include "supervisor/tools/runs/runs.h"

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

Task<HttpResponse> serve_run_route(Supervisor& server, Token caller, HttpRequest request) {
  const auto [id, name] = split_once(request.path().substr(runs_prefix.size()), '/');
  Json arguments = arguments_of(request, id);
  if (name == "retry") {
    if (request.method != "POST") co_return method_not_allowed("POST");
    co_return result_response(
        co_await call_tool(server, caller, "retry_run", std::move(arguments)));
  }
  if (name != "steps.json" && name != "flow_snapshot.json")
    co_return error_response(404, "A run has steps.json, flow_snapshot.json and retry.");
  if (!is_read(request)) co_return method_not_allowed("GET");
  if (name == "steps.json") {
    const Result<Json> run = co_await call_tool(server, caller, "get_run", std::move(arguments));
    co_return result_response(run ? run->at("steps") : run);
  }
  const Result<RunRecord> run = find_run(server, caller, std::string(id));
  co_return result_response(run ? Result<Json>(show_snapshot(server, caller, *run))
                                : Failure(run.error()));
}

}  // namespace easel
