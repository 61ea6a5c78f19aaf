#include "model/schema/describe.h"

#include <algorithm>

#include "base/text.h"

namespace easel {
namespace {

using Kind = Shape::Kind;

template <class Items, class Describe>
std::vector<std::string> describe_each(const Items& items, Describe describe) {
  std::vector<std::string> texts;
  for (const auto& item : items) {
    std::string text = describe(item);
    if (!text.empty() && std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  return texts;
}

std::vector<std::string> quoted_choices(const Shape& shape) {
  return describe_each(shape.choices, [](const std::string& choice) { return '"' + choice + '"'; });
}

// `name?: type = default`
std::string field_text(const Field& field) {
  return fmt::format("{}{}: {}{}", field.name, field.is_required ? "" : "?", type_text(field.shape),
                     field.fallback ? " = " + to_text(*field.fallback) : "");
}

std::string plain_type_text(const Shape& shape) {
  switch (shape.kind) {
    case Kind::any:
      return "any";
    case Kind::text:
      return "string";
    case Kind::code:
      return "code";
    case Kind::sql:
      return "sql";
    case Kind::block_key:
      return "key";
    case Kind::boolean:
      return "boolean";
    case Kind::integer:
      return shape.max == Shape::unbounded ? "integer"
                                           : fmt::format("{}..{}", shape.min, shape.max);
    case Kind::number:
      return "number";
    case Kind::choice:
      return join(quoted_choices(shape), " | ");
    case Kind::list: {
      const Shape& item = shape.parts[0];
      const bool needs_brackets = item.kind == Kind::either || item.choices.size() > 1;
      return needs_brackets ? "(" + type_text(item) + ")[]" : type_text(item) + "[]";
    }
    case Kind::map:
      return fmt::format("{{[{}]: {}}}", type_text(shape.parts[0]), type_text(shape.parts[1]));
    case Kind::object: {
      const auto shown = [](const Field& field) {
        return field.is_hidden ? "" : field_text(field);
      };
      return "{" + join(describe_each(shape.fields, shown), ", ") + "}";
    }
    case Kind::either:
      return join(describe_each(shape.parts, type_text), " | ");
    case Kind::named:
      return shape.name;
  }
  std::unreachable();
}

void collect_named(const Shape& shape, std::vector<const Shape*>& found) {
  if (shape.kind == Kind::named) {
    if (std::ranges::count(found, shape.name, &Shape::name) > 0) return;
    found.push_back(&shape);
  }
  for (const Shape& part : shape.resolved().parts) collect_named(part, found);
  for (const Field& field : shape.resolved().fields) collect_named(field.shape, found);
}

}  // namespace

std::string expectation(const Shape& shape) {
  switch (shape.kind) {
    case Kind::any:
      return "any value";
    case Kind::text:
      return "text";
    case Kind::code:
      return "code, as text";
    case Kind::sql:
      return "SQL, as text";
    case Kind::block_key:
      return "a block key";
    case Kind::boolean:
      return "true or false";
    case Kind::integer:
      return "a whole number";
    case Kind::number:
      return "a number";
    case Kind::choice:
      return join_choices(quoted_choices(shape));
    case Kind::list:
      return "a list";
    case Kind::map:
    case Kind::object:
      return "an object";
    case Kind::either:
      return join_choices(describe_each(shape.parts, expectation));
    case Kind::named:
      return expectation(shape.resolved());
  }
  std::unreachable();
}

std::string type_text(const Shape& shape) {
  std::string text = plain_type_text(shape);
  if (shape.scripts == Shape::Scripts::nowhere) return text;
  if (shape.kind == Kind::either || shape.choices.size() > 1) text = "(" + text + ")";
  return text + (shape.scripts == Shape::Scripts::at_top ? "†" : "‡");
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

std::vector<const Shape*> named_shapes(const Shape& shape) {
  std::vector<const Shape*> found;
  collect_named(shape, found);
  return found;
}

}  // namespace easel
