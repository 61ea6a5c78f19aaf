#include "model/canvas/inferred_type.h"

#include <algorithm>

#include "base/text.h"

namespace easel {

InferredType InferredType::object_of(const std::vector<std::string>& names) {
  InferredType object;
  for (const std::string& name : names) object.add_field(name, {});
  return object;
}

InferredType InferredType::list_of(InferredType item) {
  return {.kind = Kind::list, .parts = {std::move(item)}};
}

InferredType InferredType::either(InferredType left, const InferredType& right) {
  if (left.kind == right.kind && left.source == right.source && left.names == right.names)
    return left;
  if (left.kind != Kind::object || right.kind != Kind::object) return {};
  InferredType both = object_of(left.names);
  for (const std::string& name : right.names) {
    if (both.find(name) == nullptr) both.add_field(name, {});
  }
  both.source = shorten(fmt::format("{} or {}", left.source, right.source), 200);
  return both;
}

void InferredType::add_field(std::string name, InferredType value) {
  kind = Kind::object;
  names.push_back(std::move(name));
  parts.push_back(std::move(value));
}

const InferredType* InferredType::find(const std::string& name) const {
  if (kind == Kind::list) return parse_integer(name) ? &parts.front() : nullptr;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? nullptr : &parts[found - names.begin()];
}

namespace infer {

InferredType same_input(const InferenceInput& given) { return given.input; }

InferredType script_result(const InferenceInput& given) { return given.script; }

InferredType loop_end(const InferenceInput& given) {
  return {.kind = given.handle == Handle::source ? InferredType::Kind::nothing
                                                 : InferredType::Kind::unknown};
}

InferredType row(const InferenceInput& given) { return given.row; }

InferredType rows(const InferenceInput& given) { return InferredType::list_of(given.row); }

InferredType affected_rows(const InferenceInput& given) {
  InferredType result = InferredType::object_of({"count"});
  result.add_field("affected", rows(given));
  return result;
}

}  // namespace infer
}  // namespace easel
