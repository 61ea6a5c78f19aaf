#include "model/schema/schema.h"

#include <utility>

namespace easel {

Shape Shape::between(std::int64_t least, std::int64_t most) && {
  min = least;
  max = most;
  return std::move(*this);
}

Shape Shape::at_least(std::int64_t least) && { return std::move(*this).between(least, unbounded); }

Shape Shape::at_most(std::int64_t most) && { return std::move(*this).between(0, most); }

Shape Shape::or_js() && {
  scripts = Scripts::at_top;
  return std::move(*this);
}

Shape Shape::or_js_inside() && {
  scripts = Scripts::at_any_depth;
  return std::move(*this);
}

Shape Shape::without_params() && {
  takes_params = false;
  return std::move(*this);
}

Shape Shape::or_numeric_text() && {
  takes_numeric_text = true;
  return std::move(*this);
}

Shape Shape::ignoring_case() && {
  takes_any_case = true;
  return std::move(*this);
}

Shape Shape::or_null() && {
  takes_null = true;
  return std::move(*this);
}

Shape Shape::where(Rule check) && {
  rule = check;
  return std::move(*this);
}

Field Field::defaults_to(Json value) && {
  fallback = std::move(value);
  return std::move(*this);
}

Field Field::hidden() && {
  is_hidden = true;
  return std::move(*this);
}

bool Field::is_chosen(const Json& value) const {
  if (!is_set_by(value) || is_blank(value)) return false;
  return !fallback || plain_text(*fallback) != plain_text(value);
}

bool Field::is_set_by(const Json& value) const {
  if (value.is_null()) return shape.takes_null;
  return !shape.takes_numeric_text || (value != "" && value != "default");
}

Field required(std::string name, Shape shape, std::string help) {
  return {.name = std::move(name),
          .shape = std::move(shape),
          .help = std::move(help),
          .is_required = true};
}

Field optional(std::string name, Shape shape, std::string help) {
  return {.name = std::move(name), .shape = std::move(shape), .help = std::move(help)};
}

const Json* field_value(const Field& field, const Json& object) {
  const auto given = object.find(field.name);
  if (given != object.end() && field.is_set_by(*given)) return &*given;
  return field.fallback ? &*field.fallback : nullptr;
}

namespace shape {

using Kind = Shape::Kind;

Shape any() { return {.kind = Kind::any, .takes_null = true}; }
Shape text() { return {.kind = Kind::text}; }
Shape code() { return {.kind = Kind::code}; }
Shape sql() { return {.kind = Kind::sql}; }
Shape block_key() { return {.kind = Kind::block_key}; }
Shape boolean() { return {.kind = Kind::boolean}; }
Shape integer() { return {.kind = Kind::integer}; }
Shape number() { return {.kind = Kind::number}; }
Shape choice(std::vector<std::string> choices) {
  return {.kind = Kind::choice, .choices = std::move(choices)};
}
Shape list(Shape item) { return {.kind = Kind::list, .parts = {std::move(item)}}; }
Shape map(Shape key, Shape value) {
  return {.kind = Kind::map, .parts = {std::move(key), std::move(value)}};
}
Shape object(std::vector<Field> fields) {
  return {.kind = Kind::object, .fields = std::move(fields)};
}
Shape either(std::vector<Shape> options) {
  return {.kind = Kind::either, .parts = std::move(options)};
}
Shape scalar() { return either({text(), number(), boolean()}); }

Shape named(std::string name, const Shape& (*definition)()) {
  return {.kind = Kind::named, .name = std::move(name), .definition = definition};
}

}  // namespace shape
}  // namespace easel
