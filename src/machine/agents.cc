#include "machine/agents.h"

#include <map>

#include "base/text.h"

namespace easel {
namespace {

// The CLIs use their own login. These variables would change who is called, and who is billed.
std::map<std::string, std::string> agent_environment(const MachineSettings& settings) {
  std::map<std::string, std::string> environment = settings.environment;
  std::erase_if(environment, [](const auto& variable) {
    return variable.first.starts_with("ANTHROPIC_") ||
           variable.first.starts_with("CLAUDE_CODE_USE_");
  });
  return environment;
}

Program claude_program(const MachineSettings& settings, AgentRequest request) {
  Program program{{settings.claude, "-p", "--output-format", "json"},
                  agent_environment(settings),
                  "",
                  std::move(request.prompt),
                  request.timeout};
  auto& command = program.command;
  if (!request.model.empty()) command.insert(command.end(), {"--model", request.model});
  // It would take such a prompt for one of its commands.
  if (trim(program.input).starts_with('/')) program.input.insert(0, "Prompt:\n");
  if (request.allows_tools) {
    command.emplace_back("--dangerously-skip-permissions");
    program.folder = settings.workroot;
    return program;
  }
  command.insert(command.end(), {"--tools", "", "--safe-mode", "--strict-mcp-config",
                                 "--disable-slash-commands", "--no-session-persistence"});
  // Or `@/any/path` in the prompt would send that file to the model.
  program.environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1";
  return program;
}

Result<AgentAnswer> read_claude(const ProgramEnd& end) {
  const Json reply = parse_json(end.output).value_or(Json());
  const bool is_report = reply.contains("result") || reply.contains("is_error");
  const std::string text(trim(is_report ? text_member(reply, "result") : end.output));
  // It reports an API error and a missing login on stdout.
  if (!end.succeeded()) return end.failure("claude", text + "\n" + end.error_output);
  if (flag_member(reply, "is_error"))
    return fail("claude failed: {}",
                text.empty() ? text_member(reply, "subtype") : shorten(text, 2000));
  const Json& used = member(reply, "usage");
  if (!is_report || !used.is_object()) return AgentAnswer{text};
  Json usage = {{"inputTokens", integer_member(used, "input_tokens") +
                                    integer_member(used, "cache_read_input_tokens") +
                                    integer_member(used, "cache_creation_input_tokens")},
                {"outputTokens", integer_member(used, "output_tokens")}};
  if (const Json& cost = member(reply, "total_cost_usd"); cost.is_number()) usage["costUsd"] = cost;
  return AgentAnswer{text, std::move(usage)};
}

Program codex_program(const MachineSettings& settings, AgentRequest request) {
  Program program{{settings.codex, "exec", "--sandbox", "read-only", "--skip-git-repo-check",
                   "--ephemeral", "--json"},
                  agent_environment(settings),
                  settings.workroot,
                  std::move(request.prompt),
                  request.timeout};
  if (!request.model.empty()) program.command.insert(program.command.end(), {"-m", request.model});
  program.command.emplace_back("-");
  return program;
}

Result<AgentAnswer> read_codex(const ProgramEnd& end) {
  AgentAnswer answer;
  std::string failure;
  bool has_events = false;
  for (const std::string_view line : split(end.output, '\n')) {
    const Json event = parse_json(line).value_or(Json());
    const std::string& type = text_member(event, "type");
    has_events = has_events || !type.empty();
    if (const Json& item = member(event, "item");
        type == "item.completed" && text_member(item, "type") == "agent_message")
      answer.text = trim(text_member(item, "text"));
    if (type == "turn.failed") failure = text_member(member(event, "error"), "message");
    if (const Json& used = member(event, "usage"); type == "turn.completed") {
      answer.usage = {{"inputTokens", integer_member(used, "input_tokens")},
                      {"outputTokens", integer_member(used, "output_tokens")}};
    }
  }
  if (!end.succeeded())
    return end.failure(
        "codex", failure.empty() ? end.error_output + (has_events ? "" : end.output) : failure);
  if (!failure.empty()) return fail("codex failed: {}", shorten(failure, 2000));
  if (!has_events) answer.text = trim(end.output);
  return answer;
}

}  // namespace

const Agent claude_agent{"claude", claude_program, read_claude};
const Agent codex_agent{"codex", codex_program, read_codex};

}  // namespace easel
