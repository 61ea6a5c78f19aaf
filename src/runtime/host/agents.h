#pragma once

// The command lines of the agent CLIs, and what they answer.

#include <string>

#include "base/json.h"
#include "base/members.h"
#include "protocol/host_settings.h"
#include "runtime/host/program.h"

namespace easel {

struct AgentRequest {
  std::string prompt;
  std::string model;
  Milliseconds timeout;
  bool allows_tools = false;  // for Claude
};

struct AgentAnswer {
  std::string text;
  Json usage;  // {inputTokens, outputTokens, costUsd?}, or null
  // The agent has said nothing. The text is also empty where a person has settled the call.
  bool is_blank = false;

  EASEL_MEMBERS(text, usage, is_blank)
};

struct Agent {
  const char* name;  // also its key under [agents]
  Result<Program> (*program)(const HostSettings& settings, AgentRequest request);
  Result<AgentAnswer> (*read_answer)(const ProgramEnd& end);
};

extern const Agent claude_agent;
extern const Agent codex_agent;

}  // namespace easel
