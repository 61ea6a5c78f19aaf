#include <algorithm>

#include "base/text.h"
#include "runtime/blocks/agents/agent_call.h"
#include "runtime/engine/flow_text.h"

namespace easel {
namespace {

struct Config : AgentConfig {
  std::int64_t count = 0;
  std::string criteria;
};

std::string judging_prompt(const Config& config, const std::string& task,
                           const std::vector<std::string>& attempts) {
  std::string prompt = fmt::format(
      "You are the judge. Score each attempt on these criteria: {}.\nReply with JSON alone: "
      "{{\"winner\": <the best attempt's number, from 1>, \"reason\": \"...\"}}\n\nThe task:\n{}",
      config.criteria, task);
  for (std::size_t i = 0; i < attempts.size(); ++i)
    prompt += fmt::format("\n\nAttempt {}:\n{}", i + 1, attempts[i]);
  return prompt;
}

// The first, unless the verdict names another. Models like to put words or a fence around JSON.
std::size_t winner_in(std::string_view verdict, std::size_t count) {
  verdict.remove_prefix(std::min(verdict.find('{'), verdict.size()));
  const Json json = parse_json(verdict.substr(0, verdict.rfind('}') + 1)).value_or(Json());
  const double number = parse_number(plain_text(member(json, "winner"))).value_or(1);
  return number >= 1 && number <= static_cast<double>(count) ? static_cast<std::size_t>(number) - 1
                                                             : 0;
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string prompt = CO_TRY(co_await prompt_of(step, config));
  std::vector<std::string> prompts(capped_count(config.count), prompt);
  const std::vector<std::string> attempts =
      CO_TRY(co_await ask_claude_each(step, config, "attempt", std::move(prompts)));
  std::vector<std::string> judging(1, judging_prompt(config, prompt, attempts));
  const std::string verdict =
      CO_TRY(co_await ask_claude_each(step, config, "judge", std::move(judging))).front();
  co_return clipped(step, attempts[winner_in(verdict, attempts.size())], {});
}

}  // namespace

BlockType tournament_block() {
  return define_block<Config>(
      {.type = "tournament",
       .name = "Tournament",
       .summary = "Has Claude try several times at once, and judge the attempts.",
       .output = "the winning attempt, or the first if the verdict cannot be read",
       .example = R"({"prompt": "Write a slogan for a bakery.", "n": 3})",
       .details = "A flow clips it to 4000 characters.",
       .code_field = "prompt",
       .placement = Placement::durable_runs,
       .check = check_count},
      agent_fields<Config>(
          model_field().defaults_to("sonnet"),
          {{&Config::count, count_field()},
           {&Config::criteria, optional("criteria", schema::text())
                                   .defaults_to("correctness, completeness, actionability")}}),
      execute);
}

}  // namespace easel
