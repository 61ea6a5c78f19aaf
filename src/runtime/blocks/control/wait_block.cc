#include <algorithm>
#include <cmath>

#include "model/canvas/validate.h"
#include "runtime/blocks/waiting.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

constexpr double clipped_seconds = 600;

struct Config {
  Expr seconds;
};

Task<Result<Value>> duration_ms(const Step& step, const Config& config) {
  const double seconds = CO_TRY(co_await step.number(config.seconds, "seconds"));
  if (seconds < 0) co_return fail("seconds must not be negative");
  const double most = step.frame.plan.clips
                          ? clipped_seconds
                          : std::chrono::duration<double>(limits::wait_max).count();
  if (seconds > most)
    step.warn(fmt::format("The wait was cut from {} to {} seconds.", seconds, most));
  co_return Value::number(std::ceil(std::min(seconds, most) * 1000));
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  CO_TRY(require_freedom_to_wait(step));
  const Value duration = CO_TRY(co_await step.once("duration", duration_ms(step, config)));
  CO_TRY(co_await step.pause("end", Milliseconds(static_cast<std::int64_t>(duration.as_number()))));
  co_return Next::source(Value::null());
}

std::optional<std::string> check_seconds(const Json& seconds) {
  if (parse_number(trim(plain_text(seconds))) >= 0) return std::nullopt;
  return "must not be negative";
}

void check(const BlockCheck& checked) {
  const std::optional<double> seconds = parse_number(trim(plain_text(checked["seconds"])));
  if (!checked.context.clips || seconds <= clipped_seconds) return;
  checked.issues.warn({checked.block.key, "seconds"},
                      "{}.seconds is cut to {}, since the flow clips. Set its clip to false.",
                      checked.block.key, clipped_seconds);
}

}  // namespace

BlockType wait_block() {
  return define_block<Config>(
      {.type = "wait",
       .name = "Wait",
       .summary = "Lets time pass, across restarts too.",
       .output = "null",
       .example = R"({"seconds": 30})",
       .placement = Placement::durable_runs,
       .check = check},
      {{&Config::seconds,
        optional("seconds", schema::number().or_numeric_text().or_js().where(check_seconds),
                 "At most 600 in a flow that clips.")
            .defaults_to(10)}},
      execute);
}

}  // namespace easel
