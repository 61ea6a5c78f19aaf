#include "runtime/host/agents.h"

#include <map>

#include "base/text.h"
#include "base/toml.h"

namespace easel {
namespace {

// The CLIs use their own login. These variables would change who is called, and who is billed.
std::map<std::string, std::string> agent_environment(const HostSettings& settings) {
  std::map<std::string, std::string> environment = settings.environment;
  std::erase_if(environment, [](const auto& variable) {
    const std::string& name = variable.first;
    return name.starts_with("ANTHROPIC_") || name.starts_with("CLAUDE_CODE_USE_") ||
           name.starts_with("OPENAI_") || name == "CODEX_API_KEY";
  });
  return environment;
}

Failure not_understood(const char* name, const ProgramEnd& end) {
  return fail("{} gave no report that Easel understands. Check its version. It said: {}", name,
              shorten(trim(end.output), 300));
}

// With --verbose it reports every message, whatever the user's own settings say.
Result<Program> claude_program(const HostSettings& settings, AgentRequest request) {
  Program program{{settings.claude, "-p", "--output-format", "json", "--verbose"},
                  agent_environment(settings),
                  "",
                  std::move(request.prompt),
                  request.timeout};
  auto& command = program.command;
  if (!request.model.empty()) command.insert(command.end(), {"--model", request.model});
  // Claude's CLI would take a prompt that starts with a slash for one of its commands.
  if (trim(program.input).starts_with('/')) program.input.insert(0, "Prompt:\n");
  if (request.allows_tools) {
    command.emplace_back("--dangerously-skip-permissions");
    program.folder = settings.workroot;
    return program;
  }
  command.insert(command.end(), {"--tools", "", "--safe-mode", "--strict-mcp-config",
                                 "--disable-slash-commands", "--no-session-persistence"});
  // Without this, `@/any/path` in the prompt would send that file to the model.
  program.environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1";
  return program;
}

// The report's `result` is only the last message. An answer that passes the model's limit goes on
// in further ones, so it is all that was said since the last use of a tool.
std::string claude_answer(const Json& messages, const Json& report) {
  std::string said;
  std::size_t pieces = 0;
  for (const Json& message : messages) {
    const bool is_own = text_member(message, "type") == "assistant" &&
                        member(message, "parent_tool_use_id").is_null() &&
                        !message.contains("error");
    if (!is_own) continue;
    for (const Json& block : member(member(message, "message"), "content")) {
      const std::string& type = text_member(block, "type");
      if (type == "text") ++pieces;
      said += text_member(block, "text");
      if (!type.ends_with("tool_use")) continue;
      said.clear();
      pieces = 0;
    }
  }
  const bool is_pieced = pieces > 1 && !flag_member(report, "is_error");
  return std::string(trim(is_pieced ? said : text_member(report, "result")));
}

Result<AgentAnswer> read_claude(const ProgramEnd& end) {
  Json messages = parse_json(end.output).value_or(Json());
  if (!messages.is_array()) messages = Json::array({std::move(messages)});
  Json reply;
  for (const Json& message : messages) {
    if (message.contains("result") || message.contains("is_error")) reply = message;
  }
  const bool is_report = !reply.is_null();
  const std::string text =
      is_report ? claude_answer(messages, reply) : std::string(trim(end.output));
  // Claude's CLI reports an API error and a missing login on stdout.
  if (!end.succeeded()) return end.failure("claude", text + "\n" + end.error_output);
  if (flag_member(reply, "is_error"))
    return fail("claude failed: {}",
                text.empty() ? text_member(reply, "subtype") : shorten(text, 2000));
  if (!is_report) return not_understood("claude", end);
  const Json& used = member(reply, "usage");
  if (!used.is_object()) return AgentAnswer{text};
  Json usage = {{"inputTokens", integer_member(used, "input_tokens") +
                                    integer_member(used, "cache_read_input_tokens") +
                                    integer_member(used, "cache_creation_input_tokens")},
                {"outputTokens", integer_member(used, "output_tokens")}};
  if (const Json& cost = member(reply, "total_cost_usd"); cost.is_number()) usage["costUsd"] = cost;
  return AgentAnswer{text, std::move(usage)};
}

bool chooses_the_model(std::string_view key) {
  if (key == "model_providers") return false;
  return key.starts_with("model") || key.ends_with("_base_url") || key == "service_tier" ||
         key == "cli_auth_credentials_store" || key.starts_with("forced_");
}

// Any user of the machine can read a command line, so credentials go through the environment.
Json without_credentials(Json provider, Program& program) {
  if (const std::string& token = text_member(provider, "experimental_bearer_token");
      !token.empty()) {
    program.environment["PROVIDER_TOKEN"] = token;
    provider["env_key"] = "PROVIDER_TOKEN";
  }
  const Json headers = member(provider, "http_headers");
  int count = 0;
  for (const auto& [name, value] : headers.items()) {
    const std::string variable = fmt::format("PROVIDER_KEY_{}", ++count);
    program.environment[variable] = plain_text(value);
    if (!member(provider, "env_http_headers").is_object())
      provider["env_http_headers"] = Json::object();
    provider["env_http_headers"][name] = variable;
  }
  for (const char* name : {"experimental_bearer_token", "http_headers"}) provider.erase(name);
  return provider;
}

// The user's MCP servers, hooks, plugins and rules all act outside Codex's sandbox. So it starts
// without the user's configuration, and gets back only what says which model to ask.
Result<> keep_model_settings(const HostSettings& settings, Program& program) {
  const auto own_folder = settings.environment.find("CODEX_HOME");
  const Path folder = own_folder != settings.environment.end() ? Path(own_folder->second)
                                                               : Path(settings.home) / ".codex";
  const Json config = TRY(read_toml(folder / "config.toml"));
  for (const auto& [key, value] : config.items()) {
    if (chooses_the_model(key))
      program.command.insert(program.command.end(), {"-c", key + "=" + to_inline_toml(value)});
  }
  const std::string& name = text_member(config, "model_provider");
  const Json& provider = member(member(config, "model_providers"), name);
  if (!provider.is_object()) return {};
  const Json providers = {{name, without_credentials(provider, program)}};
  program.command.insert(program.command.end(),
                         {"-c", "model_providers=" + to_inline_toml(providers)});
  if (const auto key = settings.environment.find(text_member(provider, "env_key"));
      key != settings.environment.end()) {
    program.environment.insert(*key);
  }
  return {};
}

Result<Program> codex_program(const HostSettings& settings, AgentRequest request) {
  Program program{{settings.codex, "exec", "--sandbox", "read-only", "--skip-git-repo-check",
                   "--ephemeral", "--json", "--ignore-user-config", "--ignore-rules", "-c",
                   "features={apps=false,hooks=false,plugins=false}"},
                  agent_environment(settings),
                  settings.workroot,
                  std::move(request.prompt),
                  request.timeout};
  TRY(keep_model_settings(settings, program));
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
  if (!has_events) return not_understood("codex", end);
  return answer;
}

}  // namespace

const Agent claude_agent{"claude", claude_program, read_claude};
const Agent codex_agent{"codex", codex_program, read_codex};

}  // namespace easel
