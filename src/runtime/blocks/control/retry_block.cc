#include "runtime/blocks/control/backoff.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  std::int64_t retries_max = 0;
  Backoff::Type type = Backoff::Type::fixed;
  std::int64_t delay_ms = 0;
  std::int64_t delay_ms_max = 0;
  Expr condition;
};

constexpr std::int64_t delay_ms_limit = 30'000;

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const Backoff backoff{config.type, Milliseconds(config.delay_ms),
                        Milliseconds(config.delay_ms_max)};
  for (int attempt = 1;; ++attempt) {
    Result<ChainEnd> end = co_await step.run_executor(step.input, attempt - 1);
    if (end)
      co_return end->status ? Next::respond(std::move(*end))
                            : Next::through(Handle::success, std::move(end->output));

    const Error& error = end.error();
    step.keep_error(error);
    if (!can_be_caught(error)) co_return Failure(error);
    bool tries_again = attempt <= config.retries_max;
    if (tries_again && config.condition.is_script())
      tries_again = CO_TRY(co_await step.value(config.condition)).is_truthy();
    const Milliseconds asked = parse_retry_after(error.retry_after);
    Milliseconds pause = backoff.before(attempt, asked);
    if (config.delay_ms_max == delay_ms_limit) pause = std::max(pause, asked);
    // A route's caller is better served by the failure now than by a timeout later.
    if (step.run.plan().kind == Kind::route && asked > Milliseconds() &&
        pause > step.run.time_left())
      tries_again = false;
    if (!tries_again) {
      if (step.node.after(Handle::failure) == nullptr) co_return Failure(error);
      co_return Next::through(Handle::failure,
                              Value::of({{"attempts", attempt}, {"message", error.with_cause()}}));
    }
    CO_TRY(co_await step.pause(fmt::format("pause {}", attempt), pause));
  }
}

Schema delay() { return schema::integer().between(0, delay_ms_limit).or_numeric_text(); }

void check(const BlockCheck& checked) {
  if (checked["retryType"] == "none")
    checked.warn_if_chosen({"delayMs"}, "with the retryType none");
}

}  // namespace

BlockType retry_block() {
  return define_block<Config>(
      {.type = "retry",
       .name = "Retry",
       .summary = "Runs a chain again when it throws.",
       .handles = {{Handle::executor, "The chain to try. Each try gets the block's input."},
                   {.handle = Handle::success,
                    .meaning = "A try ended without an error.",
                    .saves_output = true},
                   {Handle::failure, "The tries ran out. Left open, the last error is thrown."}},
       .output = "on success the chain's last output, on failure {attempts, message}",
       .example = R"({"maxRetries": 3, "retryType": "exponential", "delayMs": 200})",
       .details = "Nothing is undone between tries. It waits at least as long as a failed "
                  "request's Retry-After.",
       .nesting = Nesting::tries,
       .check = check},
      {{&Config::retries_max,
        optional("maxRetries", schema::integer().between(1, 10).or_numeric_text(),
                 "Tries after the first.")
            .defaults_to(3)},
       {&Config::type, optional("retryType", schema::choice({"none", "fixed", "linear",
                                                             "exponential", "exponential_jitter"}))
                           .defaults_to("fixed")},
       {&Config::delay_ms, optional("delayMs", delay()).defaults_to(1000)},
       {&Config::delay_ms_max,
        optional("maxDelayMs", delay(),
                 "Caps every wait. At its default, a longer Retry-After is waited out.")
            .defaults_to(delay_ms_limit)},
       {&Config::condition, optional("retryIf", schema::code(),
                                     "Tries again only if this returns something truthy, such as "
                                     "return getError().status >= 500.")}},
      execute);
}

}  // namespace easel
