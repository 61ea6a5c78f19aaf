#pragma once

#include "model/canvas/validate.h"
#include "runtime/engine/expr.h"
#include "model/routes/schema_rules.h"

namespace easel {

// What a part of a request must look like, compiled when the route is published.
struct Schema {
  enum class Type { str, integer, real, boolean, object, list, choice, file, blob, js };
  static constexpr std::array<std::string_view, 10> type_names = {
      "str", "int", "float", "bool", "object", "arr", "enum", "file", "blob", "js"};

  // `definition` has schema_shape(). `scripts` has its validators, unless it is only to be
  // described.
  Schema(const Json& definition, const CompiledScripts& scripts);

  std::string key;
  Type type;
  bool is_required;
  std::optional<Json> fallback;
  std::vector<SchemaRule> rules;
  std::vector<Schema> properties;
  std::vector<Schema> items;  // none or one
  Expr validator;
};

Shape schema_shape();

}  // namespace easel
