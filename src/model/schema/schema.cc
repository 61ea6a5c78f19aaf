#include "model/schema/schema.h"

#include <utility>

namespace easel {

Schema Schema::between(std::int64_t least, std::int64_t most) && {
  min = least;
  max = most;
  return std::move(*this);
}

Schema Schema::at_least(std::int64_t least) && {
  return std::move(*this).between(least, unbounded);
}

Schema Schema::at_most(std::int64_t most) && { return std::move(*this).between(0, most); }

Schema Schema::or_js() && {
  scripts = Scripts::at_top;
  return std::move(*this);
}

Schema Schema::or_js_inside() && {
  scripts = Scripts::at_any_depth;
  return std::move(*this);
}

Schema Schema::without_params() && {
  takes_params = false;
  return std::move(*this);
}

Schema Schema::or_numeric_text() && {
  takes_numeric_text = true;
  return std::move(*this);
}

Schema Schema::ignoring_case() && {
  takes_any_case = true;
  return std::move(*this);
}

Schema Schema::or_null() && {
  takes_null = true;
  return std::move(*this);
}

Schema Schema::where(Rule check) && {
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
  if (value.is_null()) return schema.takes_null;
  return !schema.takes_numeric_text || (value != "" && value != "default");
}

Field required(std::string name, Schema schema, std::string help) {
  return {.name = std::move(name),
          .schema = std::move(schema),
          .help = std::move(help),
          .is_required = true};
}

Field optional(std::string name, Schema schema, std::string help) {
  return {.name = std::move(name), .schema = std::move(schema), .help = std::move(help)};
}

const Json* field_value(const Field& field, const Json& object) {
  const auto given = object.find(field.name);
  if (given != object.end() && field.is_set_by(*given)) return &*given;
  return field.fallback ? &*field.fallback : nullptr;
}

namespace schema {

using SchemaKind = Schema::Kind;

Schema any() { return {.kind = SchemaKind::any, .takes_null = true}; }
Schema text() { return {.kind = SchemaKind::text}; }
Schema code() { return {.kind = SchemaKind::code}; }
Schema sql() { return {.kind = SchemaKind::sql}; }
Schema block_key() { return {.kind = SchemaKind::block_key}; }
Schema boolean() { return {.kind = SchemaKind::boolean}; }
Schema integer() { return {.kind = SchemaKind::integer}; }
Schema number() { return {.kind = SchemaKind::number}; }
Schema choice(std::vector<std::string> choices) {
  return {.kind = SchemaKind::choice, .choices = std::move(choices)};
}
Schema list(Schema item) { return {.kind = SchemaKind::list, .parts = {std::move(item)}}; }
Schema map(Schema key, Schema value) {
  return {.kind = SchemaKind::map, .parts = {std::move(key), std::move(value)}};
}
Schema object(std::vector<Field> fields) {
  return {.kind = SchemaKind::object, .fields = std::move(fields)};
}
Schema either(std::vector<Schema> options) {
  return {.kind = SchemaKind::either, .parts = std::move(options)};
}
Schema scalar() { return either({text(), number(), boolean()}); }

Schema named(std::string name, const Schema& (*definition)()) {
  return {.kind = SchemaKind::named, .name = std::move(name), .definition = definition};
}

}  // namespace schema
}  // namespace easel
