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

// What a JSON value may look like. Block fields and tool arguments are declared with schemas, and
// their checks, their JSON Schemas and their documentation all derive from that.
struct Schema {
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
  Schema between(std::int64_t least, std::int64_t most) &&;
  Schema at_least(std::int64_t least) &&;
  Schema at_most(std::int64_t most) &&;
  Schema or_js() &&;
  Schema or_js_inside() &&;
  // Here `param:name` is plain text, even on a custom block's canvas.
  Schema without_params() &&;
  // A number may be written as text, and "" or "default" leaves it unset.
  Schema or_numeric_text() &&;
  // For a choice: "get" is taken for "GET".
  Schema ignoring_case() &&;
  // `null` is a value of its own here. Elsewhere it leaves a field unset.
  Schema or_null() &&;
  Schema where(Rule check) &&;

  // What a `named` schema stands for, or else this schema.
  const Schema& resolved() const { return kind == Kind::named ? definition() : *this; }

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
  std::vector<Schema> parts;  // a list's item; a map's key and value; the options of `either`
  std::vector<Field> fields;
  std::string name;
  const Schema& (*definition)() = nullptr;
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
  Schema schema;
  std::string help;
  bool is_required = false;
  bool is_hidden = false;
  std::optional<Json> fallback;
};

Field required(std::string name, Schema schema, std::string help = "");
Field optional(std::string name, Schema schema, std::string help = "");

// The value that `object` gives the field, or else its default. Null if there is neither.
const Json* field_value(const Field& field, const Json& object);

namespace schema {

Schema any();
Schema text();
// Always a script, with or without `js:`.
Schema code();
// A piece of SQL in which each `{{ }}` holds a script's expression.
Schema sql();
// The key of a block on the same canvas.
Schema block_key();
Schema boolean();
Schema integer();
Schema number();
Schema choice(std::vector<std::string> choices);
Schema list(Schema item);
Schema map(Schema key, Schema value);
Schema object(std::vector<Field> fields);
Schema either(std::vector<Schema> options);
// Text, a number or a boolean.
Schema scalar();
// Documented once under its name. The function lets a schema contain itself.
Schema named(std::string name, const Schema& (*definition)());

template <class Names>
Schema choice_of(const Names& names) {
  return choice({names.begin(), names.end()});
}

}  // namespace schema

inline constexpr std::string_view script_prefix = "js:";
inline constexpr std::string_view param_prefix = "param:";

inline bool is_computed_text(std::string_view text) {
  return text.starts_with(script_prefix) || text.starts_with(param_prefix);
}

}  // namespace easel
