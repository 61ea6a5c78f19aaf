#include "runtime/blocks/agents/agent_call.h"
#include "runtime/engine/flow_text.h"

namespace easel {
namespace {

struct Config : AgentConfig {
  bool allows_tools = false;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  AgentRequest request{CO_TRY(co_await prompt_of(step, config)), config.model,
                       std::chrono::seconds(config.timeout_seconds), config.allows_tools};

  const Value answer = CO_TRY(co_await ask_agent(step, claude_agent, std::move(request)));
  co_return clipped(step, answer.as_text(), {Clip::Keep::last});
}

bool allows_tools(const Json& data) { return flag_member(data, "allow_tools"); }

}  // namespace

BlockType claude_block() {
  return define_block<Config>(
      {.type = "claude",
       .name = "Claude",
       .summary = "Asks Claude, through its CLI and that CLI's login.",
       .output = "the answer",
       .example = R"({"model": "sonnet", "prompt": "Name three uses of a canvas."})",
       .details = "A flow clips the answer to its last 4000 characters.",
       .code_field = "prompt",
       .placement = Placement::durable_runs,
       .uses_host = allows_tools},
      agent_fields<Config>(
          model_field(),
          {{&Config::allows_tools, optional("allow_tools", schema::boolean(),
                                            "Lets it run any tool unasked, which makes this a host "
                                            "block. Keep it off for text from outside.")}}),
      execute);
}

}  // namespace easel
