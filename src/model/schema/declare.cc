#include "model/schema/declare.h"

#include <array>
#include <utility>

namespace easel {
namespace {

constexpr std::array<const char*, 14> kind_names = {
    "any",    "text",   "code", "sql", "block_key", "boolean", "integer",
    "number", "choice", "list", "map", "object",    "either",  "named"};

}  // namespace

Json declare(const Shape& shape) {
  Json json = {{"kind", kind_names.at(std::to_underlying(shape.kind))}};
  if (shape.scripts != Shape::Scripts::nowhere)
    json["scripts"] = shape.scripts == Shape::Scripts::at_top ? "at_top" : "at_any_depth";
  if (shape.min != -Shape::unbounded) json["min"] = shape.min;
  if (shape.max != Shape::unbounded) json["max"] = shape.max;
  if (shape.takes_null) json["takesNull"] = true;
  if (shape.kind == Shape::Kind::choice) json["choices"] = shape.choices;
  if (shape.kind == Shape::Kind::object) json["fields"] = declare(shape.fields);
  if (shape.kind == Shape::Kind::named) json["name"] = shape.name;
  for (const Shape& part : shape.parts) json["parts"].push_back(declare(part));
  return json;
}

Json declare(const std::vector<Field>& fields) {
  Json list = Json::array();
  for (const Field& field : fields) {
    if (field.is_hidden) continue;
    list.push_back({{"name", field.name},
                    {"shape", declare(field.shape)},
                    {"help", field.help},
                    {"required", field.is_required}});
    if (field.fallback) list.back()["default"] = *field.fallback;
  }
  return list;
}

}  // namespace easel
