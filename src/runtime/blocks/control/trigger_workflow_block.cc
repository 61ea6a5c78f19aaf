#include <re2/re2.h>

#include "runtime/blocks/starting.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

enum class Mode { now, later, cancel, stop };

struct Config {
  Mode mode = Mode::now;
  std::string target;
  Expr data;
  bool uses_input = false;
  Expr run_key;
  Expr run_at;
  Expr schedule_id;
  Expr idempotency_key;
  std::int64_t attempts_max = 0;
  std::int64_t retry_delay_ms = 0;
};

Task<Result<Timestamp>> start_time(const Step& step, const Config& config) {
  const Value given = CO_TRY(co_await step.value(config.run_at));
  std::optional<Timestamp> time;
  if (given.is_object())
    time = parse_zoned_iso(plain_text(CO_TRY(to_payload(step.realm(), given))));
  if (given.is_text()) {
    const std::string text(trim(given.as_text()));
    const std::optional<Milliseconds> delay = parse_duration(text);
    time = delay ? wall_time() + *delay : parse_zoned_iso(text);
  }
  if (!time)
    co_return fail(
        "runAt must be a delay in ms, s, m or h such as 2h15m, an ISO time with a zone, or a Date, "
        "but is {}",
        CO_TRY(step.excerpt(given)));
  if (*time > wall_time() + limits::later_start_max)
    co_return fail("runAt is more than {} days away (later_start_max)",
                   limits::later_start_max.count());
  co_return *time;
}

Task<Result<Value>> start(const Step& step, const Config& config) {
  if (config.target.empty()) co_return fail("workflowId is empty. Name a workflow or a flow.");
  const Value payload = config.uses_input ? step.input : CO_TRY(co_await step.value(config.data));
  StartRun request{.target = config.target,
                   .attempts_max = config.attempts_max,
                   .retry_delay = Milliseconds(config.retry_delay_ms)};
  request.input = CO_TRY(to_payload(step.realm(), payload));
  request.idempotency_key = CO_TRY(co_await step.key(config.idempotency_key, "idempotencyKey"));
  request.run_key = CO_TRY(co_await step.key(config.run_key, "runKey"));
  if (config.mode == Mode::later) request.run_at = CO_TRY(co_await start_time(step, config));
  const StartedRun started = CO_TRY(co_await start_other_run(step, std::move(request)));
  if (config.mode != Mode::later) co_return step.input;
  co_return Value::of({{"id", started.id}, {"runAt", to_iso(started.run_at)}});
}

Task<Result<Value>> end_others(const Step& step, const Config& config) {
  const bool is_stop = config.mode == Mode::stop;
  const std::string name = CO_TRY(co_await step.key(is_stop ? config.run_key : config.schedule_id,
                                                    is_stop ? "runKey" : "scheduleId"));
  if (is_stop && name.empty()) co_return fail("stop needs a runKey");
  static const RE2 uuid("(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  if (!is_stop && !RE2::FullMatch(name, uuid))
    co_return fail("scheduleId must be the id that mode later gave, but is \"{}\"",
                   shorten(name, 60));
  CO_TRY(co_await step.run.before_effect(0));
  Runtime& runtime = step.run.runtime();
  const std::string& project_id = step.run.library().project_id;
  auto asking = is_stop ? runtime.ask(StopRuns{project_id, step.run.id(), name})
                        : runtime.ask(CancelLaterRun{project_id, step.run.id(), name});
  CO_TRY(co_await asking);
  step.note("hasEffect", true);
  co_return step.input;
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const auto perform = config.mode == Mode::now || config.mode == Mode::later ? start : end_others;
  co_return Next::source(CO_TRY(co_await perform(step, config)));
}

void check(const BlockCheck& checked) {
  const std::string mode = plain_text(checked["mode"]);
  const std::string in_mode = "in the mode " + mode;
  if (mode != "later") checked.warn_if_chosen({"runAt"}, in_mode);
  if (mode != "cancel") checked.warn_if_chosen({"scheduleId"}, in_mode);
  if (mode == "cancel") checked.warn_if_chosen({"runKey"}, in_mode);
  if (mode == "cancel" || mode == "stop") {
    checked.warn_if_chosen(
        {"workflowId", "data", "useInput", "idempotencyKey", "maxAttempts", "retryDelayMs"},
        in_mode);
    return;
  }
  if (checked.is_on("useInput")) checked.warn_if_chosen({"data"}, "while useInput is on");
  if (plain_text(checked["maxAttempts"]) == "1")
    checked.warn_if_chosen({"retryDelayMs"}, "with one attempt");
}

}  // namespace

BlockType trigger_workflow_block() {
  return define_block<Config>(
      {.type = "trigger_workflow",
       .name = "Trigger Workflow",
       .summary = "Starts a workflow or a flow, and moves on once that run is on disk.",
       .output = "its input; with mode later, {id, runAt}",
       .calls_outside = true,
       .example = R"({"workflowId": "Send receipt", "useInput": true})",
       .check = check},
      {{&Config::mode, optional("mode", schema::choice({"now", "later", "cancel", "stop"}),
                                "cancel drops a later start. stop ends the runs with a runKey.")
                           .defaults_to("now")},
       {&Config::target,
        optional("workflowId", schema::text(), "A workflow's or a flow's id or name.")},
       {&Config::data,
        optional("data", schema::any().or_js_inside(), "The payload: at most 64 KB of JSON.")},
       {&Config::uses_input, optional("useInput", schema::boolean(), "Send the input instead.")},
       {&Config::run_key, optional("runKey", schema::scalar().or_js(), "A label for stop.")},
       {&Config::run_at,
        optional("runAt", schema::text().or_js(),
                 "For later: a delay such as 2h15m, an ISO time with a zone, or a Date.")},
       {&Config::schedule_id,
        optional("scheduleId", schema::text().or_js(), "For cancel: the id that later gave.")},
       {&Config::idempotency_key, optional("idempotencyKey", schema::scalar().or_js(),
                                           "A second start with the same key starts nothing.")},
       {&Config::attempts_max,
        optional("maxAttempts", schema::integer().between(1, 5).or_numeric_text(),
                 "Each goes on from the failed step.")
            .defaults_to(5)},
       {&Config::retry_delay_ms,
        optional("retryDelayMs", schema::integer().between(0, 300'000).or_numeric_text(),
                 "Doubles each time.")
            .defaults_to(10'000)}},
      execute);
}

}  // namespace easel
