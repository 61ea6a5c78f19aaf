#pragma once

#include <memory>
#include <string>
#include <variant>

#include "base/json.h"

namespace easel {

// The data of a run: any JavaScript value. Copies share one object, as they do in a script. It is
// safe from the collector wherever it is kept, and must not outlive a Context that has seen it.
class Value {
 public:
  enum class Type { undefined, null, boolean, number, text, big_integer, object };

  Value() = default;
  static Value null() { return Value(nullptr); }
  static Value boolean(bool value) { return Value(value); }
  static Value number(double value) { return Value(value); }
  static Value text(std::string utf8);
  // A Uint8Array.
  static Value bytes(std::string bytes);
  // `text` is a valid JSON object or array. It is parsed only if a script needs it.
  static Value json(std::string text);
  // The same for a row or a list of rows. Scripts see dates and Buffers in `typed_columns`.
  static Value rows(std::string json, std::vector<std::string> typed_columns);
  static Value of(const Json& json);

  Type type() const;
  bool is_undefined() const { return std::holds_alternative<std::monostate>(content_); }
  bool is_nullish() const { return type() == Type::undefined || type() == Type::null; }
  bool is_text() const { return type() == Type::text; }
  bool is_number() const { return std::holds_alternative<double>(content_); }
  bool is_object() const { return type() == Type::object; }
  bool is_truthy() const;
  // True if one is a copy of the other, and so the very same object.
  bool is_copy_of(const Value& other) const { return content_ == other.content_; }
  // True until a script has needed a value that was made from JSON text.
  bool is_unparsed_json() const;

  // Each needs a value of its type.
  double as_number() const { return std::get<double>(content_); }
  std::string as_text() const;

  // For error messages: "a number", "undefined".
  std::string_view type_name() const;

 private:
  friend class Context;
  struct Cell;
  using Content = std::variant<std::monostate, std::nullptr_t, bool, double, std::shared_ptr<Cell>>;

  explicit Value(Content content) : content_(std::move(content)) {}
  Cell* cell() const;

  Content content_;
};

}  // namespace easel
