#include "runtime/engine/undeclared_fields.h"

#include "base/text.h"

namespace easel {
namespace {

// The fingerprint survives what scripts commonly do to every field: isAdmin to is_admin, trimming,
// lower case, and text to numbers.
std::string fingerprint(std::string_view name, const Datum& value) {
  std::string key = to_lower(name);
  std::erase_if(key, [](char c) { return c == '_' || c == '-'; });
  key += '\0';
  if (value.type == Datum::Type::json || value.type == Datum::Type::bytes) return key + "{}";
  const std::string text = to_lower(trim(value.text));
  const std::optional<double> number = parse_number(text);
  return key + (number ? fmt::format("{}", *number + 0.0) : text);
}

std::string fingerprint(std::string_view name, const Json& value) {
  return fingerprint(name, value.is_structured() ? Datum{Datum::Type::json} : Datum::of(value));
}

}  // namespace

void UndeclaredFields::add_declared(std::string_view name, const Json& value) {
  declared_.insert(fingerprint(name, value));
}

void UndeclaredFields::add_undeclared(std::string_view name, const Json& value) {
  undeclared_.insert(fingerprint(name, value));
}

void UndeclaredFields::add_nested(std::string_view name, const Json& value) {
  nested_.insert(fingerprint(name, value));
}

bool UndeclaredFields::contains(std::string_view name, const Datum& value) const {
  if (undeclared_.empty()) return false;
  const std::string key = fingerprint(name, value);
  return undeclared_.contains(key) || (nested_.contains(key) && !declared_.contains(key));
}

}  // namespace easel
