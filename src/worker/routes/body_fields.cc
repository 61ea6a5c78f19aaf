#include "worker/routes/body_fields.h"

namespace easel {
namespace {

void note_all_undeclared(const Json& value, UndeclaredFields& fields) {
  if (!value.is_structured()) return;
  for (const auto& [name, inner] : value.items()) {
    if (value.is_object()) fields.add_nested(name, inner);
    note_all_undeclared(inner, fields);
  }
}

// A schema that lists no properties, or no items, declares whatever is inside.
void note_fields(const RouteSchema& schema, const Json& value, UndeclaredFields& fields) {
  if (schema.properties.empty() && schema.items.empty()) return;
  if (value.is_string()) {
    // A form holds an object or a list as JSON text.
    const Result<Json> parsed = parse_json(value.get_ref<const std::string&>());
    if (parsed && parsed->is_structured()) note_fields(schema, *parsed, fields);
  } else if (value.is_array() && !schema.items.empty()) {
    for (const Json& item : value) note_fields(schema.items.front(), item, fields);
  } else if (value.is_object() && !schema.items.empty()) {
    note_fields(schema.items.front(), value, fields);
  } else if (value.is_object()) {
    for (const auto& [name, inner] : value.items()) {
      const auto property = std::ranges::find(schema.properties, name, &RouteSchema::key);
      if (property != schema.properties.end()) {
        fields.add_declared(name, inner);
        note_fields(*property, inner, fields);
      } else {
        fields.add_undeclared(name, inner);
        note_all_undeclared(inner, fields);
      }
    }
  }
}

}  // namespace

Result<UndeclaredFields> find_undeclared_fields(Realm& realm, const Route& route,
                                                const HttpRequest& request) {
  const Value body = TRY(read_request_body(realm, route, request));
  UndeclaredFields fields;
  note_fields(route.body_schema.value(), TRY(parse_json(TRY(realm.to_json(body)))), fields);
  return fields;
}

}  // namespace easel
