#include "engine/step.h"

#include <cmath>

#include "base/text.h"
#include "engine/chain.h"
#include "engine/run.h"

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

Task<Result<Value>> Step::value(const Expr& expr, Value script_input) const {
  if (const auto* script = std::get_if<Script>(&expr.content)) {
    return run.scripts().call(*script, node, std::move(script_input), frame.params);
  }
  if (const auto* constant = expr.constant()) return ready<Result<Value>>(*constant);
  if (const auto* copy = std::get_if<Expr::Template>(&expr.content))
    return ready<Result<Value>>(Value::json(copy->json));
  if (const auto* param = std::get_if<Expr::Param>(&expr.content))
    return ready(realm().get(frame.params, param->name));
  if (const auto* list = std::get_if<Expr::List>(&expr.content))
    return compute_list(*this, *list, std::move(script_input));
  return compute_object(*this, std::get<Expr::Object>(expr.content), std::move(script_input));
}

Task<Result<std::string>> Step::text(const Expr& expr) const {
  const Value result = CO_TRY(co_await value(expr));
  co_return result.is_nullish() ? "" : realm().to_text(result);
}

Task<Result<double>> Step::number(const Expr& expr, const char* field) const {
  const Value result = CO_TRY(co_await value(expr));
  if (result.is_number() && std::isfinite(result.as_number())) co_return result.as_number();
  if (result.is_text() || result.type() == Value::Type::big_integer) {
    if (const auto parsed = parse_number(trim(CO_TRY(realm().to_text(result))))) co_return *parsed;
  }
  co_return fail("{} must be a number, got {}", field,
                 shorten(CO_TRY(realm().format_for_log(result)), 60));
}

Task<Result<ChainEnd>> Step::run_chain(const Node* first, Value chain_input,
                                       std::int64_t round) const {
  const Frame inner{frame.plan, frame.params, this, round, frame.depth + 1, frame.calls};
  return easel::run_chain(run, inner, first, std::move(chain_input));
}

std::string Step::path() const {
  std::string path = node.key;
  for (const Frame* inner = &frame; inner->parent != nullptr; inner = &inner->parent->frame) {
    path.insert(0, fmt::format("{}[{}]/", inner->parent->node.key, inner->round));
  }
  return path;
}

}  // namespace easel
