#include "runtime/blocks/host/commands.h"
#include "runtime/blocks/waiting.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  std::string id;
  std::int64_t timeout_seconds = 0;
};

Result<std::vector<std::string>> command_of(const HostSettings& settings,
                                            const std::string& action_id) {
  if (const auto action = settings.actions.find(action_id); action != settings.actions.end())
    return action->second.command;
  std::vector<std::string> ids;
  ids.reserve(settings.actions.size());
  for (const auto& [id, known] : settings.actions) ids.push_back(id);
  return fail("there is no action \"{0}\". {1}[actions.{0}] in easel.toml would add it.", action_id,
              suggestion(action_id, ids));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const auto command = command_of(step.run.runtime().host().settings(), config.id);
  CO_TRY(step.run.check(command ? Result<>() : Failure(command.error())));
  // A step that is repeated from the journal needs no command.
  Program program{.command = command.value_or(std::vector<std::string>(1)),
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
