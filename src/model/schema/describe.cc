#include "model/schema/describe.h"

#include <algorithm>

#include "base/text.h"

namespace easel {
namespace {

using SchemaKind = Schema::Kind;

template <class Items, class Describe>
std::vector<std::string> describe_each(const Items& items, Describe describe) {
  std::vector<std::string> texts;
  for (const auto& item : items) {
    std::string text = describe(item);
    if (!text.empty() && std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  return texts;
}

std::vector<std::string> quoted_choices(const Schema& schema) {
  return describe_each(schema.choices,
                       [](const std::string& choice) { return '"' + choice + '"'; });
}

// `name?: type = default`
std::string field_text(const Field& field) {
  return fmt::format("{}{}: {}{}", field.name, field.is_required ? "" : "?",
                     type_text(field.schema),
                     field.fallback ? " = " + to_text(*field.fallback) : "");
}

std::string plain_type_text(const Schema& schema) {
  switch (schema.kind) {
    case SchemaKind::any:
      return "any";
    case SchemaKind::text:
      return "string";
    case SchemaKind::code:
      return "code";
    case SchemaKind::sql:
      return "sql";
    case SchemaKind::block_key:
      return "key";
    case SchemaKind::boolean:
      return "boolean";
    case SchemaKind::integer:
      return schema.max == Schema::unbounded ? "integer"
                                             : fmt::format("{}..{}", schema.min, schema.max);
    case SchemaKind::number:
      return "number";
    case SchemaKind::choice:
      return join(quoted_choices(schema), " | ");
    case SchemaKind::list: {
      const Schema& item = schema.parts[0];
      const bool needs_brackets = item.kind == SchemaKind::either || item.choices.size() > 1;
      return needs_brackets ? "(" + type_text(item) + ")[]" : type_text(item) + "[]";
    }
    case SchemaKind::map:
      return fmt::format("{{[{}]: {}}}", type_text(schema.parts[0]), type_text(schema.parts[1]));
    case SchemaKind::object: {
      const auto shown = [](const Field& field) {
        return field.is_hidden ? "" : field_text(field);
      };
      return "{" + join(describe_each(schema.fields, shown), ", ") + "}";
    }
    case SchemaKind::either:
      return join(describe_each(schema.parts, type_text), " | ");
    case SchemaKind::named:
      return schema.name;
  }
  std::unreachable();
}

void collect_named(const Schema& schema, std::vector<const Schema*>& found) {
  if (schema.kind == SchemaKind::named) {
    if (std::ranges::count(found, schema.name, &Schema::name) > 0) return;
    found.push_back(&schema);
  }
  for (const Schema& part : schema.resolved().parts) collect_named(part, found);
  for (const Field& field : schema.resolved().fields) collect_named(field.schema, found);
}

}  // namespace

std::string expectation(const Schema& schema) {
  switch (schema.kind) {
    case SchemaKind::any:
      return "any value";
    case SchemaKind::text:
      return "text";
    case SchemaKind::code:
      return "code, as text";
    case SchemaKind::sql:
      return "SQL, as text";
    case SchemaKind::block_key:
      return "a block key";
    case SchemaKind::boolean:
      return "true or false";
    case SchemaKind::integer:
      return "a whole number";
    case SchemaKind::number:
      return "a number";
    case SchemaKind::choice:
      return join_choices(quoted_choices(schema));
    case SchemaKind::list:
      return "a list";
    case SchemaKind::map:
    case SchemaKind::object:
      return "an object";
    case SchemaKind::either:
      return join_choices(describe_each(schema.parts, expectation));
    case SchemaKind::named:
      return expectation(schema.resolved());
  }
  std::unreachable();
}

std::string type_text(const Schema& schema) {
  std::string text = plain_type_text(schema);
  if (schema.scripts == Schema::Scripts::nowhere) return text;
  if (schema.kind == SchemaKind::either || schema.choices.size() > 1) text = "(" + text + ")";
  return text + (schema.scripts == Schema::Scripts::at_top ? "†" : "‡");
}

std::string field_lines(const std::vector<Field>& fields) {
  std::string lines;
  for (const Field& field : fields) {
    if (!field.is_hidden)
      lines +=
          fmt::format("- `{}`{}{}\n", field_text(field), field.help.empty() ? "" : " ", field.help);
  }
  return lines;
}

std::vector<const Schema*> named_schemas(const Schema& schema) {
  std::vector<const Schema*> found;
  collect_named(schema, found);
  return found;
}

}  // namespace easel
