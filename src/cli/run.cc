#include <algorithm>
#include <csignal>
#include <functional>

#include "base/charset.h"
#include "cli/commands.h"
#include "cli/terminal_run.h"

namespace easel {
namespace {

Result<Json> read_arguments(const RunOptions& options) {
  Json graph = TRY(read_flow_argument(options.file));
  const Result<Json> input = parse_json(options.input);
  if (!input) return fail("--input is not JSON: {}", input.error().message);
  Json arguments = {{"graph", std::move(graph)}, {"input", *input}};
  if (!options.project.empty()) arguments["projectId"] = options.project;
  return arguments;
}

Task<Result<>> follow(Json arguments, Connection tools) {
  bool is_alone = false;
  // In a cluster, the leader takes the answers from Telegram.
  if (tools.own_server != nullptr && !tools.own_server->services().sessions.is_shared()) {
    const bool has_bot = tools.own_server->start_telegram_approvals();
    is_alone = !has_bot;
  }
  const auto run = std::make_shared<TerminalRun>(tools.loop, tools.call, is_alone);
  tools.loop.on_signals({SIGHUP, SIGINT, SIGTERM}, [run] {
    if (run->is_interrupted()) std::_Exit(1);
    run->interrupt();
  });
  co_return co_await run->run(std::move(arguments));
}

}  // namespace

Result<Json> read_flow_argument(const std::string& file) {
  const Result<std::string> text =
      decode_text(TRY(read_file(file, limits::canvas_bytes_max)), "", BadBytes::refuse);
  Result<Json> graph = text ? parse_json(without_bom(*text)) : Failure(text.error());
  if (!graph || !graph->is_object())
    return fail("{} is not a flow file: {}", file,
                graph ? "it holds no JSON object" : graph.error().message);
  if (text_member(*graph, "name").empty()) (*graph)["name"] = Path(file).stem().string();
  return graph;
}

Result<> run_flow_file(const DataFolder& folder, const RunOptions& options) {
  return with_tools(folder, std::bind_front(follow, TRY(read_arguments(options))));
}

}  // namespace easel
