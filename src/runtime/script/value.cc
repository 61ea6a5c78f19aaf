#include "runtime/script/value.h"

#include <cmath>

#include "runtime/script/jsc.h"

namespace easel {

Value Value::text(std::string utf8) {
  return Value(std::make_shared<Cell>(Type::text, Cell::Form::text, std::move(utf8)));
}

Value Value::bytes(std::string bytes) {
  return Value(std::make_shared<Cell>(Type::object, Cell::Form::bytes, std::move(bytes)));
}

Value Value::json(std::string text) {
  return Value(std::make_shared<Cell>(Type::object, Cell::Form::json, std::move(text)));
}

Value Value::rows(std::string json, std::vector<std::string> typed_columns) {
  Value value = Value::json(std::move(json));
  value.cell()->typed_columns = std::move(typed_columns);
  return value;
}

Value Value::of(const Json& json) {
  if (json.is_null()) return null();
  if (json.is_boolean()) return boolean(json.get<bool>());
  if (json.is_string()) return text(json.get<std::string>());
  if (json.is_structured()) return Value::json(to_text(json));
  const double amount = json.is_number() ? json.get<double>() : HUGE_VAL;
  if (json.is_number_float() || std::abs(amount) < 0x1p53) return number(amount);
  return Value(std::make_shared<Cell>(Type::big_integer, Cell::Form::json, to_text(json)));
}

Value::Cell* Value::cell() const {
  const auto* shared = std::get_if<std::shared_ptr<Cell>>(&content_);
  return shared == nullptr ? nullptr : shared->get();
}

Value::Type Value::type() const {
  // The primitives are in the same order in Type and in Content.
  return cell() != nullptr ? cell()->type : static_cast<Type>(content_.index());
}

bool Value::is_truthy() const {
  if (const Cell* shared = cell()) {
    if (shared->reference != nullptr) return JSValueToBoolean(shared->context, shared->reference);
    return shared->type != Type::text || !shared->data.empty();
  }
  if (is_number()) return as_number() != 0 && !std::isnan(as_number());
  return type() == Type::boolean && std::get<bool>(content_);
}

bool Value::is_unparsed_json() const {
  return cell() != nullptr && cell()->form == Cell::Form::json;
}

std::string Value::as_text() const {
  const Cell& shared = *std::get<std::shared_ptr<Cell>>(content_);
  if (shared.form == Cell::Form::text) return shared.data;
  return EngineString(JSValueToStringCopy(shared.context, shared.reference, nullptr)).utf8();
}

std::string_view Value::type_name() const {
  static constexpr std::array<std::string_view, 7> names = {
      "undefined", "null", "a boolean", "a number", "text", "a BigInt", "an object"};
  return names.at(std::to_underlying(type()));
}

}  // namespace easel
