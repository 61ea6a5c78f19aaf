#include "model/schema/declare.h"

#include <array>
#include <utility>

namespace easel {
namespace {

constexpr std::array<const char*, 14> schema_kind_names = {
    "any",    "text",   "code", "sql", "block_key", "boolean", "integer",
    "number", "choice", "list", "map", "object",    "either",  "named"};

}  // namespace

Json declare(const Schema& schema) {
  Json json = {{"kind", schema_kind_names.at(std::to_underlying(schema.kind))}};
  if (schema.scripts != Schema::Scripts::nowhere)
    json["scripts"] = schema.scripts == Schema::Scripts::at_top ? "at_top" : "at_any_depth";
  if (schema.min != -Schema::unbounded) json["min"] = schema.min;
  if (schema.max != Schema::unbounded) json["max"] = schema.max;
  if (schema.takes_null) json["takesNull"] = true;
  if (schema.kind == Schema::Kind::choice) json["choices"] = schema.choices;
  if (schema.kind == Schema::Kind::object) json["fields"] = declare(schema.fields);
  if (schema.kind == Schema::Kind::named) json["name"] = schema.name;
  for (const Schema& part : schema.parts) json["parts"].push_back(declare(part));
  return json;
}

Json declare(const std::vector<Field>& fields) {
  Json list = Json::array();
  for (const Field& field : fields) {
    if (field.is_hidden) continue;
    list.push_back({{"name", field.name},
                    {"shape", declare(field.schema)},
                    {"help", field.help},
                    {"required", field.is_required}});
    if (field.fallback) list.back()["default"] = *field.fallback;
  }
  return list;
}

}  // namespace easel
