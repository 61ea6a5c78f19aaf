#include "base/limits.h"
#include "base/net/mask.h"
#include "runtime/blocks/starting.h"
#include "runtime/blocks/waiting.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr key;
  Expr timeout;
};

Task<Result<Next>> execute(const Step& step, const Config& config) {
  CO_TRY(require_freedom_to_wait(step));
  OpenWait request{.event_key = CO_TRY(co_await event_key(step, config.key))};
  const double seconds = CO_TRY(co_await step.number(config.timeout, "timeout"));
  if (seconds < 0) co_return fail("timeout must not be negative");
  const auto timeout = std::min<std::chrono::duration<double>>(
      std::chrono::duration<double>(seconds), limits::wait_max);
  request.deadline = step.run.now(step.record) + std::chrono::ceil<Milliseconds>(timeout);

  if (StepRow::Details* details = step.details())
    details->event_key = step.run.mask().apply(request.event_key);
  std::string description = "wait for the event " + request.event_key;
  const std::optional<std::string> data =
      CO_TRY(co_await wait_for_data(step, std::move(description), std::move(request)));
  if (data) co_return Next::source(CO_TRY(step.realm().parse_json(*data)));
  if (step.node.after(Handle::timeout) == nullptr)
    co_return fail("no event came within {} seconds", seconds);
  co_return Next::through(Handle::timeout, step.input);
}

}  // namespace

BlockType wait_for_event_block() {
  return define_block<Config>(
      {.type = "wait_for_event",
       .name = "Wait for Event",
       .summary = "Waits until an event with its key is sent, across restarts too.",
       .handles = {{Handle::source, "The event has come."},
                   {Handle::timeout, "It has not come in time. Left open, the block throws."}},
       .output = "the event's data; on timeout, its input",
       .calls_outside = true,
       .example = R"({"key": "js: return 'paid:' + input.orderId", "timeout": 86400})",
       .details = "It also takes an event that was sent earlier, while no run waited for it.",
       .placement = Placement::durable_runs},
      {{&Config::key, required("key", schema::text().at_least(1).or_js())},
       {&Config::timeout,
        optional("timeout", schema::number().or_numeric_text().or_js(), "Seconds.")
            .defaults_to(86'400)}},
      execute);
}

}  // namespace easel
