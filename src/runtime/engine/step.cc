#include "runtime/engine/step.h"

#include <cmath>

#include "base/text.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/flow_text.h"
#include "runtime/engine/journal.h"
#include "runtime/engine/runtime.h"

namespace easel {
namespace {

Task<Result<Value>> compute_list(const Step& step, const Expr::List& list, Value input) {
  std::vector<Value> items;
  items.reserve(list.size());
  for (const Expr& item : list) items.push_back(CO_TRY(co_await step.value(item, input)));
  co_return step.realm().make_array(items);
}

Task<Result<Value>> compute_object(const Step& step, const Expr::Object& object, Value input) {
  std::vector<NamedValue> entries;
  entries.reserve(object.names.size());
  for (std::size_t i = 0; i < object.names.size(); ++i) {
    entries.emplace_back(object.names[i], CO_TRY(co_await step.value(object.values[i], input)));
  }
  co_return step.realm().make_object(entries);
}

}  // namespace

Realm& Step::realm() const { return run.realm(); }

bool Step::is_on_root_canvas() const { return &frame.plan == &run.plan(); }

Task<Result<Value>> Step::value(const Expr& expr, Value script_input) const {
  if (const auto* script = std::get_if<Script>(&expr.content)) {
    return run.scripts().call(*script, *this, std::move(script_input));
  }
  if (const auto* constant = expr.constant()) return ready<Result<Value>>(*constant);
  if (const auto* copy = std::get_if<Expr::Template>(&expr.content))
    return ready<Result<Value>>(Value::json(copy->json));
  if (const auto* param = std::get_if<Expr::Param>(&expr.content))
    return ready(realm().get(frame.params, param->name));
  if (const auto* text = std::get_if<Expr::Text>(&expr.content))
    return ready(fill_template(*this, *text));
  if (const auto* list = std::get_if<Expr::List>(&expr.content))
    return compute_list(*this, *list, std::move(script_input));
  return compute_object(*this, std::get<Expr::Object>(expr.content), std::move(script_input));
}

Task<Result<std::string>> Step::text(const Expr& expr) const {
  const Value result = CO_TRY(co_await value(expr));
  co_return result.is_nullish() ? "" : realm().to_text(result);
}

Task<Result<std::string>> Step::key(const Expr& expr, const char* field) const {
  const Value result = CO_TRY(co_await value(expr));
  std::string text = result.is_nullish() ? "" : CO_TRY(realm().to_text(result));
  if (result.is_object() && text.contains("[object "))
    co_return fail("{} must be text or a number, got {}", field, CO_TRY(excerpt(result)));
  co_return text;
}

Task<Result<double>> Step::number(const Expr& expr, const char* field) const {
  const Value result = CO_TRY(co_await value(expr));
  if (result.is_number() && std::isfinite(result.as_number())) co_return result.as_number();
  if (result.is_text() || result.type() == Value::Type::big_integer) {
    if (const auto parsed = parse_number(trim(CO_TRY(realm().to_text(result))))) co_return *parsed;
  }
  co_return fail("{} must be a number, got {}", field, CO_TRY(excerpt(result)));
}

Task<Result<Value>> Step::value_with(const Expr& code, Port port) const {
  if (!code.is_script()) co_return Value();
  const ScriptCalls::OpenPort open(run.scripts(), std::move(port));
  Value own = CO_TRY(realm().make_own(node.block_type->own_name, run.number(), open.number));
  co_return co_await run.scripts().call(std::get<Script>(code.content), *this, input,
                                        std::move(own));
}

Result<std::string> Step::excerpt(const Value& value, std::size_t characters_max) const {
  const std::string text =
      shorten(run.mask().apply(TRY(realm().format_for_log(value))), characters_max);
  return value.is_text() ? to_text(text) : text;
}

Frame Step::inner_frame(std::int64_t round) const {
  return {.plan = frame.plan,
          .params = frame.params,
          .parent = this,
          .round = round,
          .depth = frame.depth + 1,
          .calls = frame.calls,
          .transaction = frame.transaction,
          .is_detached = frame.is_detached};
}

Task<Result<ChainEnd>> Step::run_chain(const Node* first, Value chain_input,
                                       std::int64_t round) const {
  return easel::run_chain(run, inner_frame(round), first, std::move(chain_input));
}

Journal* Step::journal() const { return ordinal == 0 ? nullptr : run.journal(); }

Task<Result<Value>> Step::once(std::string name, Task<Result<Value>> work) const {
  if (journal() == nullptr) return work;
  return journal()->once(*this, std::move(name), std::move(work));
}

Task<Result<>> Step::pause(std::string name, Milliseconds duration) const {
  // A transaction cannot leave memory, and starts again after a crash.
  if (journal() == nullptr || frame.transaction != nullptr) {
    co_await sleep(run.loop(), duration);
    co_return Result<>();
  }
  const Value end = Value::number(static_cast<double>(to_number(wall_time() + duration)));
  const Value kept = CO_TRY(co_await once(std::move(name), ready<Result<Value>>(end)));
  co_await journal()->wait_until(*this, to_timestamp(static_cast<std::int64_t>(kept.as_number())));
  co_return Result<>();
}

Task<Result<>> Step::before_effect() const { return run.before_effect(ordinal); }

void Step::note(const char* name, Json fact) const {
  if (journal() != nullptr) journal()->note(*this, name, std::move(fact));
}

void Step::warn(const std::string& message) const {
  if (journal() == nullptr) return run.log(log::Level::warn, node.key + ": " + message);
  journal()->warn(*this, message);
}

Task<Result<Next>> Step::execute_and_save() const {
  Next next = CO_TRY(co_await node.action->run(*this));
  CO_TRY(save(next));
  co_return next;
}

Result<> Step::save(const Next& next) const {
  if (node.saved_as.empty() || next.status || !node.block_type->saves_through(next.handle))
    return {};
  return run.save_output(node.saved_as, next.saved.value_or(next.output));
}

Task<Result<Next>> Step::perform() const {
  return run.observer() == nullptr ? execute() : run.observer()->around(*this);
}

Failure Step::blame(Error error) const {
  if (!error.origin) {
    const Plan& plan = frame.plan;
    const bool is_inside = plan.kind == Kind::custom_block || !is_on_root_canvas();
    error.origin = {node.key, node.type, node.name, is_inside ? plan.id : "",
                    is_inside ? plan.title : ""};
  }
  return Failure(std::move(error));
}

std::string Frame::path() const {
  std::string path;
  for (const Frame* inner = this; inner->parent != nullptr; inner = &inner->parent->frame) {
    path.insert(0, fmt::format("{}[{}]/", inner->parent->node.key, inner->round));
  }
  return path;
}

}  // namespace easel
