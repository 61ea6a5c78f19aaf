#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace easel {

struct Field;

// What a JSON value may look like. Block fields and tool arguments are declared with shapes, and
// their checks, their JSON Schemas and their documentation all derive from that.
struct Shape {
  enum class Kind {
    any,
    text,
    code,
    sql,
    block_key,
    boolean,
    integer,
    number,
    choice,
    list,
    map,
    object,
    either,
    named
  };
  // Where text that starts with `js:` is a script rather than a value.
  enum class Scripts { nowhere, at_top, at_any_depth };
  // Says what is wrong with a value that has the right type.
  using Rule = std::optional<std::string> (*)(const Json&);

  static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

  // Bounds an integer, or the length of a text or a list.
  Shape between(std::int64_t least, std::int64_t most) &&;
  Shape at_least(std::int64_t least) &&;
  Shape at_most(std::int64_t most) &&;
  Shape or_js() &&;
  Shape or_js_inside() &&;
  // Here `param:name` is plain text, even on a custom block's canvas.
  Shape without_params() &&;
  // A number may be written as text, and "" or "default" leaves it unset.
  Shape or_numeric_text() &&;
  // For a choice: "get" is taken for "GET".
  Shape ignoring_case() &&;
  // `null` is a value of its own here. Elsewhere it leaves a field unset.
  Shape or_null() &&;
  Shape where(Rule check) &&;

  // What a `named` shape stands for, or else this shape.
  const Shape& resolved() const { return kind == Kind::named ? definition() : *this; }

  Kind kind = Kind::any;
  Scripts scripts = Scripts::nowhere;
  std::int64_t min = -unbounded;
  std::int64_t max = unbounded;
  bool takes_params = true;
  bool takes_numeric_text = false;
  bool takes_null = false;
  bool takes_any_case = false;
  Rule rule = nullptr;
  std::vector<std::string> choices;
  std::vector<Shape> parts;  // a list's item; a map's key and value; the options of `either`
  std::vector<Field> fields;
  std::string name;
  const Shape& (*definition)() = nullptr;
};

struct Field {
  Field defaults_to(Json value) &&;
  // Accepted, but left out of the documentation.
  Field hidden() &&;

  // False for a value that counts as leaving the field out.
  bool is_set_by(const Json& value) const;
  // True for a value that someone chose: it is neither blank nor the default.
  bool is_chosen(const Json& value) const;

  std::string name;
  Shape shape;
  std::string help;
  bool is_required = false;
  bool is_hidden = false;
  std::optional<Json> fallback;
};

Field required(std::string name, Shape shape, std::string help = "");
Field optional(std::string name, Shape shape, std::string help = "");

// The value that `object` gives the field, or else its default. Null if there is neither.
const Json* field_value(const Field& field, const Json& object);

namespace shape {

Shape any();
Shape text();
// Always a script, with or without `js:`.
Shape code();
// A piece of SQL in which each `{{ }}` holds a script's expression.
Shape sql();
// The key of a block on the same canvas.
Shape block_key();
Shape boolean();
Shape integer();
Shape number();
Shape choice(std::vector<std::string> choices);
Shape list(Shape item);
Shape map(Shape key, Shape value);
Shape object(std::vector<Field> fields);
Shape either(std::vector<Shape> options);
// Text, a number or a boolean.
Shape scalar();
// Documented once under its name. The function lets a shape contain itself.
Shape named(std::string name, const Shape& (*definition)());

template <class Names>
Shape choice_of(const Names& names) {
  return choice({names.begin(), names.end()});
}

}  // namespace shape

inline constexpr std::string_view script_prefix = "js:";
inline constexpr std::string_view param_prefix = "param:";

inline bool is_computed_text(std::string_view text) {
  return text.starts_with(script_prefix) || text.starts_with(param_prefix);
}

}  // namespace easel
