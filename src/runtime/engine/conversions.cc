#include "runtime/engine/conversions.h"

#include "base/text.h"

namespace easel {

bool is_blank_text(const Value& value) { return value.is_text() && trim(value.as_text()).empty(); }

std::optional<double> number_in(const Value& value) {
  if (value.is_number()) return value.as_number();
  return value.is_text() ? parse_number(trim(value.as_text())) : std::nullopt;
}

Result<std::string> to_text_or_json(Realm& realm, const Value& value) {
  return value.is_object() ? realm.to_json(value) : realm.to_text(value);
}

Result<Json> as_json(Realm& realm, const Value& value) {
  return parse_json(TRY(realm.to_json(value)));
}

}  // namespace easel
