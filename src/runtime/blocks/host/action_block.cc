#include "runtime/blocks/host/commands.h"
#include "runtime/blocks/waiting.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  std::string id;
  std::int64_t timeout_seconds = 0;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const auto& actions = step.run.runtime().host().settings().actions;
  const auto action = actions.find(config.id);
  if (action == actions.end()) {
    std::vector<std::string> ids;
    ids.reserve(actions.size());
    for (const auto& [id, known] : actions) ids.push_back(id);
    co_return fail("there is no action \"{0}\". {1}[actions.{0}] in easel.toml would add it.",
                   config.id, suggestion(config.id, ids));
  }
  Program program{.command = action->second.command,
                  .timeout = std::chrono::seconds(config.timeout_seconds)};
  co_return co_await run_command(step, "the action " + config.id, std::move(program));
}

}  // namespace

BlockType action_block() {
  return define_block<Config>(
      {.type = "action",
       .name = "Action",
       .summary = "Runs a command that easel.toml registers.",
       .output = "what it wrote to stdout",
       .example = R"({"action_id": "rebuild"})",
       .details = "An exit status other than 0 throws. A flow clips the output to its last 4000 "
                  "characters.",
       .uses_host = always},
      {{&Config::id, required("action_id", schema::text().between(1, 100), "From list_actions.")},
       {&Config::timeout_seconds, seconds_field("timeout", 600)}},
      execute);
}

}  // namespace easel
