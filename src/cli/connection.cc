#include "cli/connection.h"

#include <algorithm>
#include <functional>

#include "cli/client.h"
#include "supervisor/tools/registry.h"

namespace easel {
namespace {

Task<Result<>> stand_in(Supervisor& server, const Errand& errand) {
  CO_TRY(co_await server.start_runs(Coordinator::Scope::only_new_runs));
  Connection connection{server.loop(), std::bind_front(call_tool, std::ref(server), local_admin()),
                        &server};
  const Result<> result = co_await errand(std::move(connection));
  server.drain();
  server.runs().wind_down();
  co_await server.stop_development(Clock::now() + limits::shutdown_wait_max);
  co_await server.finish_runs();
  co_return result;
}

}  // namespace

Task<Result<std::vector<std::string>>> Connection::projects(std::string wanted) const {
  std::vector<std::string> ids;
  Json listed = {{"page", 0}, {"hasNext", true}};
  while (flag_member(listed, "hasNext")) {
    Json arguments = {{"page", integer_member(listed, "page") + 1}};
    listed = CO_TRY(co_await call("list_projects", std::move(arguments)));
    for (const Json& each : listed.at("items")) {
      if (wanted.empty() || each.at("id") == wanted || each.at("name") == wanted)
        ids.push_back(text_member(each, "id"));
    }
  }
  if (ids.empty()) co_return fail("There is no project {}.", to_text(wanted));
  co_return ids;
}

Task<Result<std::string>> Connection::project(std::string wanted) const {
  const std::vector<std::string> ids = CO_TRY(co_await projects(std::move(wanted)));
  if (ids.size() > 1) co_return fail("There are several projects. Name one with --project.");
  co_return ids.front();
}

Result<> with_tools(const DataFolder& folder, const Errand& errand) {
  EventLoop loop;
  if (has_server(folder)) {
    HttpClient http(loop);
    const ToolCaller call = [&](std::string tool, const Json& given) {
      return call_server(http, folder, std::move(tool), to_text(given));
    };
    return run_to_end(loop, errand({loop, call}));
  }
  Config config = TRY(load_config(folder.config()));
  config.log.least = std::max(config.log.least, log::Level::warn);
  log::start("easel", config.log);
  const auto server = TRY(Supervisor::open(loop, folder, std::move(config)));
  return run_to_end(loop, stand_in(*server, errand));
}

}  // namespace easel
