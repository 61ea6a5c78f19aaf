#include "connectors/sqlite/sqlite_types.h"

#include <cmath>

#include "base/clock.h"
#include "base/text.h"

namespace easel {
namespace {

using Type = Datum::Type;

std::optional<Datum> as_boolean(const Datum& value) {
  const std::string word = to_lower(trim(value.text));
  for (const char* yes : {"true", "t", "yes", "on", "1"}) {
    if (word == yes) return Datum{Type::boolean, "true"};
  }
  for (const char* no : {"false", "f", "no", "off", "0"}) {
    if (word == no) return Datum{Type::boolean, "false"};
  }
  return std::nullopt;
}

std::optional<Datum> as_number(const Datum& value, const DeclaredType& declared) {
  const std::string text(trim(value.text));
  const std::optional<double> number = parse_number(text);
  if (!number) return std::nullopt;
  if (std::ranges::all_of(text.substr(text.starts_with('-') ? 1 : 0), is_digit))
    return Datum{Type::integer, text};
  if (declared.kind == DeclaredType::Kind::integer && *number != std::floor(*number))
    return std::nullopt;
  if (!declared.scale) return Datum{Type::real, text};
  // Halves round away from zero, and the longer type keeps 1.005 from being a little less.
  const long double factor = std::pow(10.0L, *declared.scale);
  const long double scaled = std::strtold(text.c_str(), nullptr) * factor;
  return Datum{Type::real,
               fmt::format("{}", static_cast<double>(std::round(scaled * (1 + 1e-18L)) / factor))};
}

}  // namespace

DeclaredType::DeclaredType(std::string_view declaration) {
  const std::string text = to_lower(declaration);
  const auto [before_size, size] = split_once(text, '(');
  const std::string_view name = trim(before_size);
  if (name.starts_with("json") || text.ends_with("[]")) {
    kind = Kind::json;
  } else if (name.starts_with("bool")) {
    kind = Kind::boolean;
  } else if (name == "numeric" || name == "decimal") {
    kind = Kind::decimal;
    const auto digits = parse_number(trim(split_once(split_once(size, ',').second, ')').first));
    if (digits && *digits >= 0 && *digits <= 15) scale = static_cast<int>(*digits);
  } else if (name == "timestamptz" || name == "timestamp with time zone") {
    kind = Kind::instant;
  } else if (name == "integer" || name == "int" || name == "bigint" || name == "smallint") {
    kind = Kind::integer;
  } else if (name == "real" || name == "float" || name.starts_with("double")) {
    kind = Kind::real;
  }
}

Result<Datum> fit_to_sqlite(const Column& column, Datum value) {
  if (value.is_null() || value.type == Type::bytes) return value;
  const DeclaredType declared(column.type);
  std::optional<Datum> fitted;
  switch (declared.kind) {
    case DeclaredType::Kind::other:
      // Else a TEXT column would get 1 for true.
      return value.type == Type::boolean && (column.type == "text" || column.type.contains("char"))
                 ? Datum::of_text(value.text)
                 : value;
    case DeclaredType::Kind::json:
      return Datum::of_text(value.to_json_document());
    case DeclaredType::Kind::instant:
      // One form for all, so that they compare as text.
      if (const auto time = parse_iso(value.text)) fitted = Datum::of_text(to_iso(*time));
      if (value.text == "infinity" || value.text == "-infinity") fitted = value;
      break;
    case DeclaredType::Kind::boolean:
      fitted = as_boolean(value);
      break;
    default:
      // Many SQLite tables keep their flags in integers.
      fitted = value.type == Type::boolean && declared.kind == DeclaredType::Kind::integer
                   ? value
                   : as_number(value, declared);
  }
  if (fitted) return std::move(*fitted);
  return fail("invalid input for column \"{}\" of type {}: {}", column.name, column.type,
              shorten(value.to_json(), 100));
}

}  // namespace easel
