#include "runtime/engine/block_type.h"
#include "runtime/engine/flow_text.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

constexpr std::size_t clipped_characters = 3800;

struct Config {
  Expr text;
};

Task<Result<bool>> send(Runtime& runtime, SendTelegram message) {
  Result<> sent = co_await runtime.ask(message);
  if (sent) co_return true;
  // After a lost connection, or with a long text, something may have arrived.
  sent.error().may_have_happened = sent.error().code == ErrorCode::unavailable ||
                                   count_characters(message.text) > clipped_characters;
  co_return Failure(std::move(sent.error()));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string text = CO_TRY(co_await step.text(config.text));
  SendTelegram message{
      std::string(clip_text(step, text, {.characters = clipped_characters}, "The text"))};
  CallRequest call = step.describe(CallKind::write, "send to Telegram: {}", message.text);
  const Result<bool> sent = co_await step.run.call(step.record, std::move(call),
                                                   send(step.run.runtime(), std::move(message)));
  if (!sent) {
    if (StepRow::Details* details = step.details()) details->error = sent.error().message;
    const bool sent_nothing = !sent.error().may_have_happened;
    if (sent_nothing && step.journal() != nullptr) step.journal()->note_that_nothing_was_done(step);
    if (!sent_nothing)
      step.warn("The message may have arrived, so a resume does not send it again.");
    step.run.log(
        log::Level::warn,
        fmt::format("{} {}: {}", step.node.key, sent_nothing ? "sent nothing" : "got no receipt",
                    sent.error().message),
        step.record);
  }
  co_return Next::source(Value::text(sent ? "sent" : "failed"));
}

}  // namespace

BlockType tg_block() {
  return define_block<Config>(
      {.type = "tg",
       .name = "Telegram",
       .summary = "Sends plain text to the server's Telegram chat.",
       .output = "\"sent\", or \"failed\" with the reason on the step",
       .calls_outside = true,
       .example = R"({"text": "The digest is ready."})",
       .details = "A flow clips the text to 3800 characters. Otherwise a long one goes in parts.",
       .code_field = "text"},
      {{&Config::text, required("text", schema::text().at_least(1).or_js())}}, execute);
}

}  // namespace easel
