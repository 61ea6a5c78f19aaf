#include "model/schema/json_schema.h"

#include <utility>

namespace easel {
namespace {

using Kind = Shape::Kind;

void add_bounds(Json& schema, const Shape& shape, const char* min_name, const char* max_name) {
  if (shape.min > 0 || (shape.kind == Kind::integer && shape.min == 0))
    schema[min_name] = shape.min;
  if (shape.max != Shape::unbounded) schema[max_name] = shape.max;
}

Json object_schema(const Shape& shape) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const Field& field : shape.fields) {
    if (field.is_hidden) continue;
    Json& property = schema["properties"][field.name] = json_schema(field.shape);
    if (!field.help.empty()) property["description"] = field.help;
    if (field.fallback) property["default"] = *field.fallback;
    if (field.is_required) schema["required"].push_back(field.name);
  }
  return schema;
}

Json schema_without_null(const Shape& shape) {
  Json schema = Json::object();
  switch (shape.kind) {
    case Kind::any:
      break;
    case Kind::text:
    case Kind::code:
    case Kind::sql:
    case Kind::block_key:
      return {{"type", "string"}};
    case Kind::boolean:
      return {{"type", "boolean"}};
    case Kind::integer:
      schema["type"] = "integer";
      add_bounds(schema, shape, "minimum", "maximum");
      break;
    case Kind::number:
      return {{"type", "number"}};
    case Kind::choice:
      return {{"type", "string"}, {"enum", shape.choices}};
    case Kind::list:
      schema = {{"type", "array"}, {"items", json_schema(shape.parts[0])}};
      add_bounds(schema, shape, "minItems", "maxItems");
      break;
    case Kind::map:
      return {{"type", "object"}, {"additionalProperties", json_schema(shape.parts[1])}};
    case Kind::object:
      return object_schema(shape);
    case Kind::either:
      for (const Shape& option : shape.parts) schema["anyOf"].push_back(json_schema(option));
      break;
    case Kind::named:
      // Not every client follows $ref, so the field's description has to tell the rest.
      return {{"type", "object"}};
  }
  return schema;
}

}  // namespace

Json json_schema(const Shape& shape) {
  Json schema = schema_without_null(shape);
  if (!shape.takes_null || shape.kind == Kind::any) return schema;
  return {{"anyOf", {std::move(schema), {{"type", "null"}}}}};
}

}  // namespace easel
