#include "base/limits.h"
#include "runtime/blocks/starting.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

struct Config {
  Expr key;
  Expr data;
};

Task<Result<bool>> send(Runtime& runtime, SendEvent event) {
  CO_TRY(co_await runtime.ask(event));
  co_return true;
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  SendEvent event{.project_id = step.run.library().project_id,
                  .run_id = step.run.id(),
                  .idempotency_key = key_of_request(step)};
  event.key = CO_TRY(co_await event_key(step, config.key));
  event.data = CO_TRY(step.realm().to_json(CO_TRY(co_await step.value(config.data))));

  CallRequest call =
      step.describe(CallKind::write, "send the event {}\n\n{}", event.key, event.data);
  call.has_idempotency_key = true;
  CO_TRY(co_await step.run.call(step.record, std::move(call),
                                send(step.run.runtime(), std::move(event))));
  co_return Next::source(step.input);
}

}  // namespace

BlockType send_event_block() {
  return define_block<Config>(
      {.type = "send_event",
       .name = "Send Event",
       .summary = "Wakes the runs that wait for an event, once that is on disk.",
       .output = "its input",
       .infer = infer::same_input,
       .calls_outside = true,
       .example = R"({"key": "js: return 'paid:' + input.orderId", "data": "js: return input"})",
       .details = "If no run waits for it, it is kept for the first that does."},
      {{&Config::key, required("key", schema::text().at_least(1).or_js())},
       {&Config::data, optional("data", schema::any().or_js_inside(), "Any JSON.")}},
      execute);
}

}  // namespace easel
