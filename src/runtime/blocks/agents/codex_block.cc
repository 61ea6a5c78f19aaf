#include "runtime/blocks/agents/agent_call.h"
#include "runtime/engine/flow_text.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const AgentConfig& config) {
  AgentRequest request{CO_TRY(co_await prompt_of(step, config)), config.model,
                       std::chrono::seconds(config.timeout_seconds)};
  const Value answer = CO_TRY(co_await ask_agent(step, codex_agent, std::move(request)));
  co_return clipped(step, answer.as_text(), {Clip::Keep::last});
}

}  // namespace

BlockType codex_block() {
  return define_block<AgentConfig>(
      {.type = "codex",
       .name = "Codex",
       .summary = "Asks Codex for a review. It can read files, but not write.",
       .output = "the answer",
       .example = R"({"prompt": "How could the plan in PLAN.md fail?"})",
       .details = "It runs in the workroot. A flow clips the answer to its last 4000 characters.",
       .code_field = "prompt",
       .placement = Placement::durable_runs,
       .uses_host = always},
      agent_fields<AgentConfig>(model_field(), {}), execute);
}

}  // namespace easel
