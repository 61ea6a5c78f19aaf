#include "connectors/postgres/pg_values.h"

#include <map>

#include "base/clock.h"
#include "base/crypto.h"
#include "base/text.h"
#include "connectors/sql/bare_values.h"

namespace easel {
namespace {

// From pg_type.dat. They never change.
enum Type : unsigned {
  pg_bool = 16,
  pg_bytea = 17,
  pg_name = 19,
  pg_int8 = 20,
  pg_int2 = 21,
  pg_int4 = 23,
  pg_text = 25,
  pg_oid = 26,
  pg_json = 114,
  pg_float4 = 700,
  pg_float8 = 701,
  pg_bpchar = 1042,
  pg_varchar = 1043,
  pg_timestamptz = 1184,
  pg_jsonb = 3802,
};

// Nothing unless the type is a built-in array. Elements that stay text are given as text.
std::optional<unsigned> element_type(unsigned type) {
  static const std::map<unsigned, unsigned> elements = {
      {199, pg_json},    {651, pg_text},    {1000, pg_bool}, {1001, pg_bytea},
      {1002, pg_text},   {1003, pg_text},   {1005, pg_int2}, {1007, pg_int4},
      {1009, pg_text},   {1014, pg_text},   {1015, pg_text}, {1016, pg_int8},
      {1021, pg_float4}, {1022, pg_float8}, {1028, pg_oid},  {1041, pg_text},
      {1115, pg_text},   {1182, pg_text},   {1183, pg_text}, {1187, pg_text},
      {1231, pg_text},   {1270, pg_text},   {2951, pg_text}, {1185, pg_timestamptz},
      {3807, pg_jsonb}};
  const auto found = elements.find(type);
  return found == elements.end() ? std::nullopt : std::optional(found->second);
}

bool is_json(unsigned type) { return type == pg_json || type == pg_jsonb; }

// Takes one element off the front of an array's text. Nothing for NULL.
std::optional<std::string> take_element(std::string_view& text) {
  std::string element;
  if (!text.starts_with('"')) {
    element = text.substr(0, text.find_first_of(",}"));
    text.remove_prefix(element.size());
    return element == "NULL" ? std::nullopt : std::optional(element);
  }
  std::size_t at = 1;
  for (; at + 1 < text.size() && text[at] != '"'; ++at)
    element += text[text[at] == '\\' ? ++at : at];
  text.remove_prefix(std::min(at + 1, text.size()));
  return element;
}

bool append_array(unsigned type, std::string_view text, std::string& json) {
  text.remove_prefix(
      std::min(text.find('{'), text.size()));  // bounds may come first, as in [0:1]={a,b}
  bool is_typed = false;
  while (!text.empty()) {
    if (const std::size_t mark = std::string_view("{},").find(text.front());
        mark != std::string_view::npos) {
      json += "[],"[mark];
      text.remove_prefix(1);
    } else if (const auto element = take_element(text)) {
      is_typed |= append_pg_value(type, *element, json);
    } else {
      json += "null";
    }
  }
  return is_typed;
}

std::string array_literal(const Json& list, bool holds_json) {
  std::vector<std::string> elements;
  for (const Json& item : list) {
    if (item.is_null()) {
      elements.emplace_back("NULL");
    } else if (item.is_array() && !holds_json) {
      elements.push_back(array_literal(item, false));
    } else {
      const std::string text = holds_json ? to_text(item) : plain_text(item);
      elements.push_back('"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"');
    }
  }
  return "{" + join(elements, ",") + "}";
}

unsigned natural_type(const Datum& value) {
  if (value.type == Datum::Type::boolean) return pg_bool;
  if (value.type == Datum::Type::integer) return pg_int8;
  if (value.type == Datum::Type::real) return pg_float8;
  if (value.type == Datum::Type::bytes) return pg_bytea;
  return value.type == Datum::Type::json ? pg_json : 0;
}

}  // namespace

bool append_pg_value(unsigned type, std::string_view text, std::string& json) {
  const bool is_integer = type == pg_int2 || type == pg_int4 || type == pg_int8 || type == pg_oid;
  // NaN and infinity stay text, in a timestamp too.
  const bool is_finite = (type == pg_float4 || type == pg_float8) && is_digit(text.back());
  if (is_integer || is_finite || is_json(type)) {
    json += text;
  } else if (type == pg_bool) {
    json += text == "t" ? "true" : "false";
  } else if (type == pg_bytea) {
    append_buffer(json, from_hex(text.substr(2)).value_or(""));
    return true;
  } else if (const auto time = type == pg_timestamptz ? parse_iso(text) : std::nullopt) {
    append_quoted(json, to_iso(*time));
    return true;
  } else if (const auto element = element_type(type)) {
    return append_array(*element, text, json);
  } else {
    append_quoted(json, text);
  }
  return false;
}

Result<std::string> encode_pg_value(unsigned type, const Datum& value) {
  if (value.type == Datum::Type::bytes || (type == pg_bytea && value.type == Datum::Type::text))
    return "\\x" + to_hex(value.text);
  if (value.text.contains('\0') && !is_json(type))
    return fail("PostgreSQL cannot store text that holds a NUL character");
  if (is_json(type)) return value.to_json_document();
  const bool is_textual =
      type == pg_text || type == pg_varchar || type == pg_bpchar || type == pg_name;
  if (value.type != Datum::Type::json || !value.text.starts_with('[') || is_textual)
    return value.text;
  return array_literal(TRY(parse_json(value.text)), is_json(element_type(type).value_or(0)));
}

std::vector<unsigned> stated_pg_types(const Statement& statement) {
  std::vector<unsigned> types(statement.values.size());
  for (const BareValue& bare : bare_values(statement))
    types[bare.index] = natural_type(statement.values[bare.index]);
  return types;
}

}  // namespace easel
