#include "model/canvas/inferred_type.h"

#include <algorithm>

#include "base/text.h"

namespace easel {

Forecast Forecast::object_of(const std::vector<std::string>& names) {
  Forecast object;
  for (const std::string& name : names) object.add_field(name, {});
  return object;
}

Forecast Forecast::list_of(Forecast item) {
  return {.kind = Kind::list, .parts = {std::move(item)}};
}

Forecast Forecast::either(Forecast left, const Forecast& right) {
  if (left.kind == right.kind && left.source == right.source && left.names == right.names)
    return left;
  if (left.kind != Kind::object || right.kind != Kind::object) return {};
  Forecast both = object_of(left.names);
  for (const std::string& name : right.names) {
    if (both.find(name) == nullptr) both.add_field(name, {});
  }
  both.source = shorten(fmt::format("{} or {}", left.source, right.source), 200);
  return both;
}

void Forecast::add_field(std::string name, Forecast value) {
  kind = Kind::object;
  names.push_back(std::move(name));
  parts.push_back(std::move(value));
}

const Forecast* Forecast::find(const std::string& name) const {
  if (kind == Kind::list) return parse_integer(name) ? &parts.front() : nullptr;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? nullptr : &parts[found - names.begin()];
}

namespace foresee {

Forecast same_input(const Foresight& sight) { return sight.input; }

Forecast script_result(const Foresight& sight) { return sight.script; }

Forecast loop_end(const Foresight& sight) {
  return {.kind =
              sight.handle == Handle::source ? Forecast::Kind::nothing : Forecast::Kind::unknown};
}

Forecast row(const Foresight& sight) { return sight.row; }

Forecast rows(const Foresight& sight) { return Forecast::list_of(sight.row); }

Forecast affected_rows(const Foresight& sight) {
  Forecast result = Forecast::object_of({"count"});
  result.add_field("affected", rows(sight));
  return result;
}

}  // namespace foresee
}  // namespace easel
