#pragma once

#include "base/json.h"

namespace easel {

// A value on its way into a statement or a message. A date is its ISO text.
struct Datum {
  enum class Type {
    null,
    boolean,
    integer,
    real,
    text,
    bytes,
    json,      // an object or a list
    verbatim,  // text that the database itself wrote, and can read back as any type
  };

  static Datum of(const Json& json);
  // The same, but what JSON.stringify makes of a Buffer gives its bytes.
  static Datum of_revived(const Json& json);
  static Datum of_text(std::string text) { return {Type::text, std::move(text)}; }
  static Datum of_integer(std::int64_t number) { return {Type::integer, std::to_string(number)}; }

  bool is_null() const { return type == Type::null; }
  bool is_number() const { return type == Type::integer || type == Type::real; }
  std::string to_json() const;
  // For JSON in a user's own SQL. Text that is a JSON object or list is taken as one.
  std::string to_json_document() const;

  Type type = Type::null;
  std::string text = "null";  // as JSON writes it, but text and bytes as they are
  bool is_date = false;       // a script gave a date, or a list of dates
};

}  // namespace easel
