#include <algorithm>
#include <csignal>
#include <functional>

#include "base/charset.h"
#include "base/process.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/terminal_run.h"
#include "telegram/desk.h"
#include "tools/registry.h"

namespace easel {
namespace {

Result<Json> read_arguments(const RunOptions& options) {
  const Result<std::string> text =
      decode_text(TRY(read_file(options.file, limits::canvas_bytes_max)), "", BadBytes::refuse);
  Result<Json> graph = text ? parse_json(without_bom(*text)) : Failure(text.error());
  if (!graph || !graph->is_object())
    return fail("{} is not a flow file: {}", options.file,
                graph ? "it holds no JSON object" : graph.error().message);
  if (text_member(*graph, "name").empty()) (*graph)["name"] = Path(options.file).stem().string();

  const Result<Json> input = parse_json(options.input);
  if (!input) return fail("--input is not JSON: {}", input.error().message);
  Json arguments = {{"graph", std::move(*graph)}, {"input", *input}};
  if (!options.project.empty()) arguments["projectId"] = options.project;
  return arguments;
}

Task<Result<>> follow(EventLoop& loop, ToolCaller call, bool is_alone, Json arguments) {
  const auto run = std::make_shared<TerminalRun>(loop, std::move(call), is_alone);
  loop.on_signals({SIGHUP, SIGINT, SIGTERM}, [run] {
    if (run->is_interrupted()) std::_Exit(1);
    run->interrupt();
  });
  co_return co_await run->run(std::move(arguments));
}

Task<Result<>> run_here(Supervisor& server, Json arguments) {
  server.runs().start(Coordinator::Scope::only_new_runs);
  const TelegramDesk desk(server);
  const Result<> result =
      co_await follow(server.loop(), std::bind_front(call_tool, std::ref(server), local_admin()),
                      !server.telegram().is_set_up(), std::move(arguments));
  server.runs().wind_down();
  co_await server.stop_development(Clock::now() + limits::shutdown_wait_max);
  co_await server.runs().until_all_are_stored();
  co_return result;
}

}  // namespace

Result<> run_flow_file(const DataFolder& folder, const RunOptions& options) {
  Json arguments = TRY(read_arguments(options));
  EventLoop loop;
  if (environment_variable("EASEL_URL") || folder.is_served()) {
    HttpClient http(loop);
    const ToolCaller call = [&](std::string tool, const Json& given) {
      return call_server(http, folder, std::move(tool), to_text(given));
    };
    return run_to_end(loop, follow(loop, call, false, std::move(arguments)));
  }
  Config config = TRY(load_config(folder.config()));
  config.log_level = std::max(config.log_level, log::Level::warn);
  log::start("easel", config.log_level);
  const auto server = TRY(Supervisor::open(loop, folder, std::move(config)));
  return run_to_end(loop, run_here(*server, std::move(arguments)));
}

}  // namespace easel
