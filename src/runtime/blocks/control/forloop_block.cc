#include "base/text.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

struct Config {
  Expr start;
  Expr end;
  Expr stride;
};

std::optional<std::string> check_stride(const Json& stride) {
  if (parse_number(trim(plain_text(stride))) != 0) return std::nullopt;
  return "must not be zero, or the loop would never end";
}

Task<Result<Value>> number_value(const Step& step, const Expr& expr, const char* field) {
  co_return Value::number(CO_TRY(co_await step.number(expr, field)));
}

Task<Result<double>> number_once(const Step& step, const Expr& expr, const char* field) {
  co_return CO_TRY(co_await step.once(field, number_value(step, expr, field))).as_number();
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const double start = CO_TRY(co_await number_once(step, config.start, "start"));
  const double end = CO_TRY(co_await number_once(step, config.end, "end"));
  const double stride = CO_TRY(co_await number_once(step, config.stride, "step"));
  if (stride == 0) co_return fail("step must not be zero");
  for (std::int64_t round = 0;; ++round) {
    // Multiplied rather than added up, so that a fractional step does not drift.
    const double counter = start + (static_cast<double>(round) * stride);
    if (stride > 0 ? counter >= end : counter <= end) co_return Next::source({});
    ChainEnd body = CO_TRY(co_await step.run_executor(Value::number(counter), round));
    if (body.status) co_return Next::respond(std::move(body));
  }
}

Schema bound() { return schema::number().or_numeric_text().or_js().without_params(); }

}  // namespace

BlockType forloop_block() {
  return define_block<Config>(
      {.type = "forloop",
       .name = "For Loop",
       .summary = "Runs a chain once for each number in a range.",
       .handles = {{Handle::source, "After the loop."},
                   {Handle::executor, "The body. Its input is the counter."}},
       .output = "undefined; collect results in a variable",
       .infer = infer::loop_end,
       .example = R"({"start": 0, "end": "js: return input.count"})",
       .nesting = Nesting::rounds},
      {{&Config::start, required("start", bound())},
       {&Config::end, required("end", bound(), "The counter stops before it.")},
       {&Config::stride,
        optional("step", bound().where(check_stride), "Negative counts down.").defaults_to(1)},
       optional("block", schema::any()).hidden()},
      execute);
}

}  // namespace easel
