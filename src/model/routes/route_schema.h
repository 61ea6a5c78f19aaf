#pragma once

#include "base/text.h"
#include "model/routes/schema_rules.h"
#include "model/schema/schema.h"

namespace easel {

// What a part of a request must look like, parsed when the route is published.
struct RouteSchema {
  enum class Type { str, integer, real, boolean, object, list, choice, file, blob, js };
  static constexpr std::array<std::string_view, 10> type_names = {
      "str", "int", "float", "bool", "object", "arr", "enum", "file", "blob", "js"};

  // `definition` fits route_schema_format().
  explicit RouteSchema(const Json& definition);

  std::string key;
  Type type;
  bool is_required;
  std::optional<Json> fallback;
  std::vector<SchemaRule> rules;
  std::vector<RouteSchema> properties;
  std::vector<RouteSchema> items;  // none or one
  std::string validator;           // its source, for the type `js`
};

Schema route_schema_format();

}  // namespace easel
