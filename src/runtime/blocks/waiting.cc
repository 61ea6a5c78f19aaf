#include "runtime/blocks/waiting.h"

#include "runtime/engine/run.h"

namespace easel {
namespace {

Task<Result<Value>> text_value(const Step& step, const Expr& expr) {
  co_return Value::text(CO_TRY(co_await step.text(expr)));
}

}  // namespace

Result<> require_durable_run(const Step& step) {
  if (step.journal() != nullptr) return {};
  if (step.run.journal() == nullptr)
    return fail("{}", step.node.block_type->refusal_on(Kind::route));
  return fail("a {} block cannot run in an async custom block. Invoke that as sync or queued.",
              step.node.type);
}

Result<> require_freedom_to_wait(const Step& step) {
  if (step.frame.transaction != nullptr)
    return fail("a {} block cannot run inside a transaction. Put it before or after.",
                step.node.type);
  return require_durable_run(step);
}

Task<Result<std::string>> text_once(const Step& step, std::string name, const Expr& expr) {
  // Only a script can come out differently.
  if (!expr.is_script()) co_return co_await step.text(expr);
  co_return CO_TRY(co_await step.once(std::move(name), text_value(step, expr))).as_text();
}

Field seconds_field(const char* name, std::int64_t fallback, const char* help) {
  const std::int64_t most = std::chrono::seconds(limits::wait_max).count();
  return optional(name, schema::integer().between(1, most).or_numeric_text(),
                  std::string(trim(fmt::format("Seconds. {}", help))))
      .defaults_to(fallback);
}

}  // namespace easel
