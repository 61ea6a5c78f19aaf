#include "runtime/blocks/waiting.h"
#include "runtime/engine/journal.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr message;
  std::int64_t timeout_seconds = 0;
  bool is_editable = false;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  CO_TRY(require_freedom_to_wait(step));
  std::string message = CO_TRY(co_await text_once(step, "message", config.message));
  if (message.size() > limits::gate_message_bytes_max)
    co_return fail("the message passes {} KB (gate_message_bytes_max)",
                   limits::gate_message_bytes_max / limits::kib);

  GateQuestion question{message, std::chrono::seconds(config.timeout_seconds), config.is_editable};
  const GateAnswer answer = CO_TRY(co_await step.journal()->ask(step, std::move(question)));
  if (answer.is_approved && !config.is_editable) co_return Next::source(Value::text("approved"));
  if (answer.is_approved)
    co_return Next::source(Value::text(answer.text.empty() ? message : answer.text));
  if (step.node.after(Handle::denied) == nullptr)
    co_return fail(ErrorCode::denied, "{}", answer.reason);
  co_return Next::through(Handle::denied, Value::text("denied"));
}

}  // namespace

BlockType gate_block() {
  return define_block<Config>(
      {.type = "gate",
       .name = "Gate",
       .summary = "Waits for a person's approval.",
       .handles = {{Handle::source, "Approved."},
                   {Handle::denied,
                    "Rejected, or not answered in time. Left open, the run ends as denied."}},
       .output = "\"approved\", or with editable the text approved; on denied, \"denied\"",
       .example = R"({"message": "Send the digest?", "timeout": 3600})",
       .details = "The first answer wins, from decide_approval, the terminal or Telegram. In a "
                  "flow it runs alone.",
       .code_field = "message",
       .placement = Placement::durable_runs,
       .asks_a_person = true},
      {{&Config::message,
        optional("message", schema::text().or_js(), "The approver sees all of it.")
            .defaults_to("Go on?")},
       {&Config::timeout_seconds, seconds_field("timeout", 7200, "Then it is denied.")},
       {&Config::is_editable,
        optional("editable", schema::boolean(), "The approver may replace the text.")}},
      execute);
}

}  // namespace easel
