#include "model/schema/json_schema.h"

#include <utility>

namespace easel {
namespace {

using SchemaKind = Schema::Kind;

void add_bounds(Json& json, const Schema& schema, const char* min_name, const char* max_name) {
  if (schema.min > 0 || (schema.kind == SchemaKind::integer && schema.min == 0))
    json[min_name] = schema.min;
  if (schema.max != Schema::unbounded) json[max_name] = schema.max;
}

Json object_schema(const Schema& schema) {
  Json json = {{"type", "object"}, {"properties", Json::object()}};
  for (const Field& field : schema.fields) {
    if (field.is_hidden) continue;
    Json& property = json["properties"][field.name] = json_schema(field.schema);
    if (!field.help.empty()) property["description"] = field.help;
    if (field.fallback) property["default"] = *field.fallback;
    if (field.is_required) json["required"].push_back(field.name);
  }
  return json;
}

Json schema_without_null(const Schema& schema) {
  Json json = Json::object();
  switch (schema.kind) {
    case SchemaKind::any:
      break;
    case SchemaKind::text:
    case SchemaKind::code:
    case SchemaKind::sql:
    case SchemaKind::block_key:
      return {{"type", "string"}};
    case SchemaKind::boolean:
      return {{"type", "boolean"}};
    case SchemaKind::integer:
      json["type"] = "integer";
      add_bounds(json, schema, "minimum", "maximum");
      break;
    case SchemaKind::number:
      return {{"type", "number"}};
    case SchemaKind::choice:
      return {{"type", "string"}, {"enum", schema.choices}};
    case SchemaKind::list:
      json = {{"type", "array"}, {"items", json_schema(schema.parts[0])}};
      add_bounds(json, schema, "minItems", "maxItems");
      break;
    case SchemaKind::map:
      return {{"type", "object"}, {"additionalProperties", json_schema(schema.parts[1])}};
    case SchemaKind::object:
      return object_schema(schema);
    case SchemaKind::either:
      for (const Schema& option : schema.parts) json["anyOf"].push_back(json_schema(option));
      break;
    case SchemaKind::named:
      // Not every client follows $ref, so the field's description has to tell the rest.
      return {{"type", "object"}};
  }
  return json;
}

}  // namespace

Json json_schema(const Schema& schema) {
  Json json = schema_without_null(schema);
  if (!schema.takes_null || schema.kind == SchemaKind::any) return json;
  return {{"anyOf", {std::move(json), {{"type", "null"}}}}};
}

}  // namespace easel
