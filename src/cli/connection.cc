#include "cli/connection.h"

#include <algorithm>
#include <functional>

#include "cli/client.h"

namespace easel {
namespace {

Task<Result<>> stand_in(Supervisor& supervisor, const CommandBody& body) {
  CO_TRY(co_await supervisor.start_runs(RunService::Scope::only_new_runs));
  const Services& services = supervisor.services();
  Connection connection{services.loop, std::bind_front(call_in_this_process, std::cref(services)),
                        &supervisor};
  const Result<> result = co_await body(std::move(connection));

  supervisor.drain();
  supervisor.stop_dispatching();
  co_await supervisor.stop_workers(Environment::development,
                                   Clock::now() + limits::shutdown_wait_max);
  co_await supervisor.finish();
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

Result<> with_tools(const DataFolder& folder, const CommandBody& body) {
  EventLoop loop;
  if (has_server(folder)) {
    HttpClient http(loop);
    const ToolCaller call = [&](std::string tool, const Json& given) {
      return call_server(http, folder, std::move(tool), to_text(given));
    };
    return run_to_end(loop, body({loop, call}));
  }
  Config config = TRY(load_config(folder.config()));
  config.log.least = std::max(config.log.least, log::Level::warn);
  log::start("easel", config.log);
  const auto server = TRY(Supervisor::open(loop, folder, std::move(config)));
  return run_to_end(loop, stand_in(*server, body));
}

}  // namespace easel
