#include "base/text.h"
#include "runtime/blocks/agents/agent_call.h"
#include "runtime/engine/flow_text.h"

namespace easel {
namespace {

struct Config : AgentConfig {
  std::int64_t count = 0;
  std::vector<std::string> angles;
  bool merges = true;
};

const std::vector<std::string>& default_angles() {
  static const std::vector<std::string> angles = {"optimistic", "critical fault-finding",
                                                  "data-driven", "user perspective", "contrarian"};
  return angles;
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string prompt = CO_TRY(co_await prompt_of(step, config));
  const std::vector<std::string>& angles = config.angles.empty() ? default_angles() : config.angles;
  std::vector<std::string> prompts(capped_count(config.count));
  for (std::size_t i = 0; i < prompts.size(); ++i)
    prompts[i] =
        fmt::format("Answer from this angle: {}.\n\n{}", angles[i % angles.size()], prompt);
  const std::string answers =
      join(CO_TRY(co_await ask_claude_each(step, config, "angle", std::move(prompts))), "\n---\n");
  if (!config.merges) co_return clipped(step, answers, {});

  std::vector<std::string> merging(
      1, fmt::format("Merge these answers into one balanced conclusion.\n\nThe "
                     "question:\n{}\n\nThe answers:\n{}",
                     prompt, answers));
  co_return clipped(
      step, CO_TRY(co_await ask_claude_each(step, config, "merge", std::move(merging))).front(),
      {});
}

void check(const BlockCheck& checked) {
  check_count(checked);
  const std::size_t count = capped_count(parse_integer(plain_text(checked["n"])).value_or(1));
  if (checked["angles"].size() > count)
    checked.warn_of_no_effect("angles", fmt::format("beyond the first {}. Raise n", count));
}

}  // namespace

BlockType swarm_block() {
  return define_block<Config>(
      {.type = "swarm",
       .name = "Swarm",
       .summary = "Asks Claude from several angles at once, and merges the answers.",
       .output = "the merged conclusion, or the answers with --- between them",
       .example = R"({"prompt": "Should the shop open on Sundays?", "n": 3})",
       .details = "A flow clips it to 4000 characters.",
       .code_field = "prompt",
       .placement = Placement::durable_runs,
       .check = check},
      agent_fields<Config>(
          model_field().defaults_to("sonnet"),
          {{&Config::count, count_field()},
           {&Config::angles, optional("angles", schema::list(schema::text()),
                                      "By default: " + join(default_angles(), ", ") + ".")},
           {&Config::merges, optional("merge", schema::boolean()).defaults_to(true)}}),
      execute);
}

}  // namespace easel
