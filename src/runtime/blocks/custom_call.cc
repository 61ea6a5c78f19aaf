#include "runtime/blocks/custom_call.h"

#include "base/limits.h"
#include "runtime/blocks/starting.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

enum class Invoke { sync, async, queued };

constexpr int job_retry_delay_ms = 10'000;

Task<Result<Value>> run_custom_block(Run& run, Frame frame, Value input) {
  CanvasEnd end = CO_TRY(co_await run_canvas(run, std::move(frame), std::move(input)));
  if (end.status)
    co_return run.realm().make_object(
        {{"httpCode", Value::number(*end.status)}, {"body", end.output}});
  if (end.handled) co_return Failure(std::move(*end.handled));
  co_return std::move(end.output);
}

Task<> run_in_background(Run& run, Frame frame, Value input) {
  const StepRef caller = frame.caller;
  // The caller goes on first, and may well commit or reply before this starts.
  co_await run.defer();
  const Result<Value> result = co_await run_custom_block(run, std::move(frame), std::move(input));
  if (!result && !(caller && run.journal()->is_repeating(caller)))
    run.runtime().report_failure(run, result.error());
}

struct CustomCall : Action {
  explicit CustomCall(const Source& data) {
    data.read_member("invoke", invoke);
    Expr::Object object;
    for (const auto& [name, value] : data.value.items()) {
      if (is_reserved_in_call(name)) continue;
      object.names.push_back(name);
      data.read_member(name, object.values.emplace_back());
    }
    params = {std::move(object)};
  }

  Task<Result<Next>> run(const Step& step) const override {
    if (invoke == Invoke::queued) co_return co_await enqueue(step);
    const auto& plans = step.run.library().custom_blocks;
    const auto plan = plans.find(step.node.type);
    if (plan == plans.end())
      co_return fail("The custom block {} does not exist in this environment", step.node.type);
    if (step.frame.calls >= limits::custom_block_depth_max) {
      co_return fail("Custom blocks are nested more than {} deep (custom_block_depth_max)",
                     limits::custom_block_depth_max);
    }
    Frame frame{.plan = *plan->second,
                .params = CO_TRY(co_await step.once("params", step.value(params))),
                .depth = step.frame.depth + 1,
                .calls = step.frame.calls + 1,
                .is_detached = step.frame.is_detached || invoke == Invoke::async,
                .caller = step.record,
                .last_error = step.frame.last_error};
    if (invoke == Invoke::async) {
      CO_TRY(step.run.detach(run_in_background(step.run, std::move(frame), step.input)));
      co_return Next::source(step.input);
    }
    frame.parent = &step;
    frame.transaction = step.frame.transaction;
    co_return Next::source(
        CO_TRY(co_await run_custom_block(step.run, std::move(frame), step.input)));
  }

  Task<Result<Next>> enqueue(const Step& step) const {
    const Value values = CO_TRY(co_await step.value(params));
    StartRun request{.target = step.node.type,
                     .attempts_max = limits::queued_block_attempts_max,
                     .retry_delay = Milliseconds(job_retry_delay_ms)};
    request.params = CO_TRY(to_payload(step.realm(), values));
    request.input = CO_TRY(to_payload(step.realm(), step.input));
    CO_TRY(co_await start_other_run(step, std::move(request)));
    co_return Next::source(step.input);
  }

  Invoke invoke = Invoke::sync;
  Expr params;
};

}  // namespace

const BlockType& custom_call_type() {
  static const BlockType type{custom_call_spec("", "", "", Json::array()), [](const Source& data) {
                                return std::make_unique<CustomCall>(data);
                              }};
  return type;
}

BlockSpec custom_call_spec(std::string type, std::string label, std::string description,
                           const Json& params) {
  BlockSpec spec{.type = std::move(type),
                 .name = std::move(label),
                 .summary = std::move(description),
                 .output =
                     "its last output, or {httpCode, body} if it reaches a response; with async "
                     "and queued, the input",
                 .nesting = Nesting::call,
                 .takes_any_field = true,
                 .params = params};
  spec.fields.push_back(
      optional(
          "invoke", schema::choice({"sync", "async", "queued"}),
          "async does not wait, and only logs a failure. queued stores a durable run of its own.")
          .defaults_to("sync"));
  for (const Json& param : params) {
    spec.fields.push_back(optional(text_member(param, "name"), schema::any().or_js_inside(),
                                   text_member(param, "label")));
  }
  return spec;
}

bool is_reserved_in_call(std::string_view name) {
  return name == "invoke" || std::ranges::count(common_fields(), name, &Field::name) > 0;
}

}  // namespace easel
