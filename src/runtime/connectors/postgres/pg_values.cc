#include "runtime/connectors/postgres/pg_values.h"

#include <libpq-fe.h>

#include "base/clock.h"
#include "base/crypto.h"
#include "base/text.h"
#include "runtime/connectors/sql/bare_values.h"

namespace easel {
namespace {

// Takes one element off the front of an array's text. Nothing for NULL.
std::optional<std::string> take_element(std::string_view& text, char delimiter) {
  std::string element;
  if (!text.starts_with('"')) {
    element = text.substr(0, text.find_first_of(std::string{delimiter, '}'}));
    text.remove_prefix(element.size());
    return element == "NULL" ? std::nullopt : std::optional(element);
  }
  std::size_t at = 1;
  for (; at + 1 < text.size() && text[at] != '"'; ++at)
    element += text[text[at] == '\\' ? ++at : at];
  text.remove_prefix(std::min(at + 1, text.size()));
  return element;
}

bool append_array(const PgTypes& types, const PgType& array, std::string_view text,
                  std::string& json) {
  // Bounds may come first, as in [0:1]={a,b}.
  text.remove_prefix(std::min(text.find('{'), text.size()));
  const PgType element_type = types.find(array.element);
  const std::string marks = {'{', '}', array.delimiter};
  bool is_typed = false;
  while (!text.empty()) {
    if (const std::size_t mark = marks.find(text.front()); mark != std::string::npos) {
      json += "[],"[mark];
      text.remove_prefix(1);
    } else if (const auto element = take_element(text, array.delimiter)) {
      is_typed |= append_pg_value(types, element_type, *element, json);
    } else {
      json += "null";
    }
  }
  return is_typed;
}

void append_bytea(std::string_view text, std::string& json) {
  std::size_t size = 0;
  const std::string terminated(text);
  const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(terminated.c_str()), &size),
      PQfreemem);
  if (!bytes) throw std::bad_alloc();
  append_buffer(json, {reinterpret_cast<const char*>(bytes.get()), size});
}

// Nothing for infinity, and for years that ISO text and PostgreSQL spell differently.
std::optional<PreciseTime> read_instant(std::string_view text) {
  const std::optional<PreciseTime> time = parse_precise_iso(text);
  return time && has_common_year(*time) ? time : std::nullopt;
}

Result<std::string> array_literal(const PgTypes& types, const PgType& array, const Json& list) {
  const PgType element_type = types.find(array.element);
  // Otherwise a list inside the list is one more dimension.
  const bool holds_lists = element_type.is_json() || element_type.is_array();
  std::vector<std::string> elements;
  for (const Json& item : list) {
    if (item.is_null()) {
      elements.emplace_back("NULL");
    } else if (item.is_array() && !holds_lists) {
      elements.push_back(TRY(array_literal(types, array, item)));
    } else {
      const Datum value = element_type.oid == pg_bytea ? Datum::of_revived(item) : Datum::of(item);
      const std::string text =
          element_type.is_json() ? to_text(item) : TRY(encode_pg_value(types, element_type, value));
      elements.push_back('"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"');
    }
  }
  return "{" + join(elements, std::string(1, array.delimiter)) + "}";
}

unsigned natural_type(const Datum& value) {
  if (value.type == Datum::Type::boolean) return pg_bool;
  if (value.type == Datum::Type::integer) return pg_int8;
  if (value.type == Datum::Type::real) return pg_float8;
  if (value.type == Datum::Type::bytes) return pg_bytea;
  return value.type == Datum::Type::json ? pg_json : 0;
}

}  // namespace

bool append_pg_value(const PgTypes& types, const PgType& type, std::string_view text,
                     std::string& json) {
  const unsigned oid = type.oid;
  const bool is_integer = oid == pg_int2 || oid == pg_int4 || oid == pg_int8 || oid == pg_oid;
  // NaN and infinity stay text.
  const bool is_finite = (oid == pg_float4 || oid == pg_float8) && is_digit(text.back());
  if (is_integer || is_finite || type.is_json()) {
    json += text;
  } else if (oid == pg_bool) {
    json += text == "t" ? "true" : "false";
  } else if (oid == pg_bytea) {
    append_bytea(text, json);
    return true;
  } else if (const auto time = oid == pg_timestamptz ? read_instant(text) : std::nullopt) {
    append_quoted(json, to_precise_iso(*time));
    return true;
  } else if (type.is_array()) {
    return append_array(types, type, text, json);
  } else {
    append_quoted(json, text);
  }
  return false;
}

Result<std::string> encode_pg_value(const PgTypes& types, const PgType& type, const Datum& value) {
  const bool is_text = value.type == Datum::Type::text;
  if (value.type == Datum::Type::bytes || (type.oid == pg_bytea && is_text))
    return "\\x" + to_hex(value.text);
  if (type.is_json() && is_text) return value.to_json_document();
  if (value.text.contains('\0'))
    return invalid("PostgreSQL cannot store text that holds a NUL character");
  if (value.type != Datum::Type::json) return value.text;
  if (type.is_array() && value.text.starts_with('['))
    return array_literal(types, type, TRY(parse_json(value.text)));
  if (type.oid != pg_bytea) return value.text;

  // A Buffer that has been through JSON.
  const Datum bytes = Datum::of_revived(TRY(parse_json(value.text)));
  return "\\x" + to_hex(bytes.text);
}

std::vector<unsigned> stated_pg_types(const Statement& statement) {
  std::vector<unsigned> types(statement.values.size());
  for (const BareValue& bare : bare_values(statement))
    types[bare.index] = natural_type(statement.values[bare.index]);
  return types;
}

}  // namespace easel
