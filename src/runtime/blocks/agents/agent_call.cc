#include "runtime/blocks/agents/agent_call.h"

#include <algorithm>

#include "base/limits.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

std::optional<std::string> check_model(const Json& model) {
  const std::string name = plain_text(model);
  if (name.empty() || (is_word(name, "-_.:/@[]") && !name.starts_with('-'))) return std::nullopt;
  return "must be a model's name, such as sonnet";
}

Task<Result<AgentAnswer>> run_agent(Run& run, const Agent& agent, AgentRequest request) {
  Host& host = run.runtime().host();
  const bool has_tools = request.allows_tools;
  Program program = CO_TRY(agent.program(host.settings(), std::move(request)));
  Result<ProgramEnd> end = co_await host.run(std::move(program));
  if (!end && end.error().code == ErrorCode::not_found) {
    co_return fail("{0}. Install the {1} CLI, or give its path as agents.{1} in easel.toml.",
                   end.error().message, agent.name);
  }
  // Mask the whole output first: an error quotes only its end, and that cut could split a secret.
  if (end && !end->succeeded()) {
    end->output = run.mask().apply_to_json(end->output);
    end->error_output = run.mask().apply(end->error_output);
  }
  Result<AgentAnswer> answer = agent.read_answer(CO_TRY(end));
  if (answer) answer->is_blank = answer->text.empty();
  // Its tools may have done a part of the work.
  if (!answer && has_tools) answer.error().may_have_happened = true;
  co_return answer;
}

Task<> ask_into(const Step& step, std::string name, AgentRequest request, Result<Value>& answer) {
  answer = co_await step.once(name, ask_agent(step, claude_agent, std::move(request), name));
}

}  // namespace

Outcome outcome_of(const AgentAnswer& answer) {
  return answer.is_blank ? Outcome::unknown : Outcome::done;
}

Field prompt_field() { return required("prompt", schema::text().at_least(1).or_js()); }

Field model_field() { return optional("model", schema::text().where(check_model)); }

Field count_field() {
  return optional("n", schema::integer().at_least(1).or_numeric_text(), "At most 5 are made.")
      .defaults_to(3);
}

std::size_t capped_count(std::int64_t count) { return std::min(count, limits::agent_calls_max); }

void check_count(const BlockCheck& checked) {
  if (parse_integer(plain_text(checked["n"])) > limits::agent_calls_max)
    checked.warn_of_no_effect("n",
                              fmt::format("beyond {} (agent_calls_max)", limits::agent_calls_max));
}

Task<Result<std::string>> prompt_of(const Step& step, const AgentConfig& config) {
  CO_TRY(require_durable_run(step));
  std::string prompt = CO_TRY(co_await text_once(step, "prompt", config.prompt));
  if (trim(prompt).empty())
    co_return fail("the prompt is blank. Check the results that it refers to.");
  co_return prompt;
}

Task<Result<Value>> ask_agent(const Step& step, const Agent& agent, AgentRequest request,
                              std::string name) {
  CallRequest call =
      step.describe(request.allows_tools ? CallKind::write : CallKind::paid_read,
                    "ask {} {} {}\n\n{}", agent.name, request.model, name, request.prompt);
  AgentAnswer answer = CO_TRY(co_await step.run.call(
      step.record, std::move(call), run_agent(step.run, agent, std::move(request))));
  if (step.journal() != nullptr) step.journal()->add_usage(step, answer.usage);
  if (answer.is_blank) co_return fail("{} gave no answer", agent.name);
  co_return Value::text(std::move(answer.text));
}

Task<Result<std::vector<std::string>>> ask_claude_each(const Step& step, const AgentConfig& config,
                                                       std::string name,
                                                       std::vector<std::string> prompts) {
  std::vector<Result<Value>> answers(prompts.size());
  Parallel calls(step.run.executor());
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    calls.spawn(ask_into(step, fmt::format("{} {}", name, i + 1),
                         {prompts[i], config.model, std::chrono::seconds(config.timeout_seconds)},
                         answers[i]));
  }
  // Wait for all calls even after one has failed, so that a retry need not pay for the others
  // again.
  co_await calls.until_all_end();
  std::vector<std::string> texts;
  texts.reserve(answers.size());
  for (const Result<Value>& answer : answers) texts.push_back(CO_TRY(answer).as_text());
  co_return texts;
}

}  // namespace easel
