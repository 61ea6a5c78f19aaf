#include "base/text.h"
#include "model/canvas/template.h"
#include "runtime/blocks/host/commands.h"
#include "runtime/blocks/waiting.h"
#include "runtime/engine/conversions.h"

namespace easel {
namespace {

struct Config {
  std::string command;
  std::string shell;
  Expr input;
  std::vector<std::pair<std::string, Expr>> variables;
  std::int64_t timeout_seconds = 0;
};

// Data that is written into a command can become a part of it.
std::optional<std::string> check_command(const Json& command) {
  const std::string text = plain_text(command);
  if (!looks_like_template(text) && !to_lower(trim(text)).starts_with(script_prefix))
    return std::nullopt;
  return "takes neither {{ }} nor js:. Pass data through stdin or env.";
}

std::optional<std::string> check_variable_name(const Json& name) {
  if (is_word(plain_text(name), "_")) return std::nullopt;
  return "a variable's name has only letters, digits and _";
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  Program program{.command = {"/bin/sh", "-c"},
                  .timeout = std::chrono::seconds(config.timeout_seconds)};
  if (config.shell == "pwsh") program.command = {"pwsh", "-NoProfile", "-Command"};
  program.command.push_back(config.command);
  if (const Value input = CO_TRY(co_await step.value(config.input)); !input.is_nullish())
    program.input = CO_TRY(to_text_or_json(step.realm(), input));
  for (const auto& [name, expr] : config.variables) {
    const Value value = CO_TRY(co_await step.value(expr));
    // With an empty FOLDER, `rm -r "$FOLDER/"` would mean something else.
    if (value.is_undefined() && expr.is_script())
      co_return fail("env.{} is undefined. For an empty variable, return \"\".", name);
    program.environment[name] =
        value.is_nullish() ? "" : CO_TRY(to_text_or_json(step.realm(), value));
  }
  co_return co_await run_command(step, "the command", std::move(program));
}

}  // namespace

BlockType shell_block() {
  return define_block<Config>(
      {.type = "shell",
       .name = "Shell",
       .summary = "Runs a command on the server.",
       .output = "what it wrote to stdout",
       .example = R"({"cmd": "wc -w", "stdin": "js: return input"})",
       .details = "An exit status other than 0 throws. What it leaves running is killed. A flow "
                  "clips the output to its last 4000 characters.",
       .code_field = "cmd",
       .uses_host = always},
      {{&Config::command,
        required("cmd", schema::text().at_least(1).where(check_command), "Always as it stands.")},
       {&Config::shell, optional("shell", schema::choice({"sh", "pwsh"})).defaults_to("sh")},
       {&Config::input, optional("stdin", schema::text().or_js())},
       {&Config::variables, optional("env", schema::map(schema::text().where(check_variable_name),
                                                        schema::scalar().or_js()))},
       {&Config::timeout_seconds, seconds_field("timeout", 600)}},
      execute);
}

}  // namespace easel
