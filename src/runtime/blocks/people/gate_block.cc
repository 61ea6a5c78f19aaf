#include "runtime/blocks/waiting.h"
#include "runtime/engine/journal.h"
#include "runtime/engine/run.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr message;
  std::int64_t timeout_seconds = 0;
  bool is_editable = false;
  Expr context;
};

struct Decision {
  bool is_approved = false;
  std::string text;    // where the approver replaced the message
  std::string reason;  // why it is not approved

  EASEL_MEMBERS(is_approved, text, reason)
};

Task<Answer> wait_for_decision(Runtime& runtime, OpenGate request, OpenCall& call) {
  // Commit first: whoever answers must find the run as it was when it asked.
  co_await call.commit();
  while (true) {
    const Result<GateState> gate = co_await runtime.ask(request);
    if (!gate) co_return to_answer(Result<Decision>(Failure(gate.error())));
    if (!gate->is_pending)
      co_return to_answer(Result<Decision>({gate->is_approved, gate->text, gate->reason}));
    co_await call.sleep(std::nullopt, gate->approval_id);
  }
}

Task<Result<Decision>> ask(const Step& step, const Config& config, const std::string& message,
                           const std::string& context) {
  Journal* journal = step.journal();
  if (journal == nullptr) return ready<Result<Decision>>(fail("A test asks nobody."));
  OpenGate request{.run_id = step.run.id(),
                   .step = journal->key_of(step),
                   .key = step.node.key,
                   .message = step.run.mask().apply(message),
                   .timeout = std::chrono::seconds(config.timeout_seconds),
                   .is_editable = config.is_editable,
                   .context = step.run.mask().apply(context),
                   .label = step.node.name};
  return from_answer<Decision>(journal->call(
      step.record, step.describe(CallKind::gate, "ask: {}\n\n{}", message, context),
      std::bind_front(wait_for_decision, std::ref(step.run.runtime()), std::move(request))));
}

Task<Result<std::string>> context_of(const Step& step, const Config& config) {
  const Value context = CO_TRY(co_await step.value(config.context));
  if (context.is_nullish()) co_return "";
  co_return context.is_object() ? step.realm().to_json(context) : step.realm().to_text(context);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  CO_TRY(require_freedom_to_wait(step));
  std::string message = CO_TRY(co_await text_once(step, "message", config.message));
  const std::string context = CO_TRY(co_await context_of(step, config));
  if (message.size() + context.size() > limits::gate_message_bytes_max)
    co_return fail("the message passes {} KB (gate_message_bytes_max)",
                   limits::gate_message_bytes_max / limits::kib);

  const Decision answer = CO_TRY(co_await ask(step, config, message, context));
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
       {&Config::context,
        optional("context", schema::text().or_js(),
                 "Shown beside the message, and no part of the text that is edited.")},
       {&Config::timeout_seconds, seconds_field("timeout", 7200, "Then it is denied.")},
       {&Config::is_editable,
        optional("editable", schema::boolean(), "The approver may replace the text.")}},
      execute);
}

}  // namespace easel
