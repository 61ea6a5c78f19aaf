#pragma once

// What the blocks that ask a model share.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "runtime/blocks/waiting.h"
#include "runtime/engine/block_type.h"
#include "runtime/host/agents.h"

namespace easel {

struct AgentConfig {
  Expr prompt;
  std::string model;
  std::int64_t timeout_seconds = 0;
};

Outcome outcome_of(const AgentAnswer& answer);

Field prompt_field();
Field model_field();

// The fields of AgentConfig, for a Config that derives from it, and then `others`.
template <class Config>
std::vector<BoundField<Config>> agent_fields(Field model, std::vector<BoundField<Config>> others) {
  others.insert(others.begin(),
                {{static_cast<Expr Config::*>(&Config::prompt), prompt_field()},
                 {static_cast<std::string Config::*>(&Config::model), std::move(model)}});
  others.emplace_back(static_cast<std::int64_t Config::*>(&Config::timeout_seconds),
                      seconds_field("timeout", 600, "For each call."));
  return others;
}

// Refuses a blank one. It is the same after a crash.
Task<Result<std::string>> prompt_of(const Step& step, const AgentConfig& config);

// The answer as text. Tokens and cost go on the step. `name` tells its calls apart.
Task<Result<Value>> ask_agent(const Step& step, const Agent& agent, AgentRequest request,
                              std::string name = "");

// Asks Claude, without tools, all of them at once. Each answer is journaled by itself under `name`.
Task<Result<std::vector<std::string>>> ask_claude_each(const Step& step, const AgentConfig& config,
                                                       std::string name,
                                                       std::vector<std::string> prompts);

// How many calls a swarm or a tournament makes.
Field count_field();
std::size_t capped_count(std::int64_t count);
// Warns of a count beyond the cap.
void check_count(const BlockCheck& checked);

}  // namespace easel
