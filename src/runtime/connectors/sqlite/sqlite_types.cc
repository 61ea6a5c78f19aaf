#include "runtime/connectors/sqlite/sqlite_types.h"

#include <cmath>
#include <limits>

#include "base/clock.h"
#include "base/text.h"
#include "runtime/connectors/sqlite/sqlite_times.h"

namespace easel {
namespace {

using Type = Datum::Type;

constexpr std::size_t exact_digits = std::numeric_limits<double>::digits10;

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

// Also from "12.00", which is how a decimal is read.
std::optional<std::int64_t> as_whole(std::string_view text) {
  const auto [whole, fraction] = split_once(text, '.');
  if (fraction.find_first_not_of('0') != std::string_view::npos) return std::nullopt;
  return parse_integer(whole);
}

// SQLite keeps as a double whatever is no 64-bit integer.
bool would_lose_digits(const Datum& value, const DeclaredType& declared) {
  if (declared.kind != DeclaredType::Kind::decimal && declared.kind != DeclaredType::Kind::integer)
    return false;
  if (value.type == Type::real) return false;  // a double already
  const std::string_view text = trim(value.text);
  const std::optional<double> number = parse_number(text);
  if (!number || as_whole(text) || fmt::format("{}", *number) == text) return false;
  const auto [whole, fraction] = split_once(text.substr(0, text.find_first_of("eE")), '.');
  std::string digits(whole);
  digits += declared.scale ? fraction.substr(0, *declared.scale) : fraction;
  const std::size_t first = digits.find_first_of("123456789");
  return first != std::string::npos && digits.find_last_of("123456789") - first >= exact_digits;
}

std::optional<Datum> as_number(const Datum& value, const DeclaredType& declared, Purpose purpose) {
  const std::string text(trim(value.text));
  if (text == "Infinity" || text == "-Infinity") return Datum{Type::real, text};
  const std::optional<double> number = parse_number(text);
  if (!number) return std::nullopt;
  if (const std::optional<std::int64_t> whole = as_whole(text)) return Datum::of_integer(*whole);
  if (purpose != Purpose::storing) return Datum{Type::real, fmt::format("{}", *number)};
  if (declared.kind == DeclaredType::Kind::integer && *number != std::floor(*number))
    return std::nullopt;
  if (!declared.scale) return Datum{Type::real, text};
  // Halves round away from zero, and the longer type keeps 1.005 from being a little less.
  const long double factor = std::pow(10.0L, *declared.scale);
  const long double scaled = std::strtold(text.c_str(), nullptr) * factor;
  return Datum{Type::real,
               fmt::format("{}", static_cast<double>(std::round(scaled * (1 + 1e-18L)) / factor))};
}

std::optional<Datum> as_time(const Datum& value, const DeclaredType& declared, Purpose purpose) {
  const bool keeps_any_value = declared.kind == DeclaredType::Kind::time;
  if (is_infinite_time(value.text) || (purpose == Purpose::storing && keeps_any_value))
    return value;
  if (purpose == Purpose::storing) {
    const std::optional<PreciseTime> time = time_from_text(value.text);
    return time ? std::optional(Datum::of_text(to_precise_iso(*time))) : std::nullopt;
  }
  // Text such as "2027" is more likely a year than a count of seconds.
  const std::optional<double> number = parse_number(value.text);
  const bool is_number = number && (value.is_number() || *number >= 1e6);
  if (const auto time = is_number ? time_from_number(*number) : time_from_text(trim(value.text)))
    return Datum::of_text(to_sortable(*time));
  return purpose == Purpose::matching && keeps_any_value ? std::optional(value) : std::nullopt;
}

bool names_a_time(std::string_view name) {
  return name == "date" || name.contains("datetime") || name.starts_with("timestamp");
}

bool names_a_zone(std::string_view declaration) {
  return declaration.starts_with("timestamptz") || declaration.contains("with time zone");
}

}  // namespace

std::string canonical_json(std::string_view text) {
  const Result<Json> value = parse_json(text);
  return value ? to_text(*value) : to_text(Json(text));
}

DeclaredType::DeclaredType(std::string_view declaration) {
  const std::string text = to_lower(declaration);
  const auto [before_size, size] = split_once(text, '(');
  const std::string_view name = trim(before_size);
  if (name.starts_with("json") || text.ends_with("[]")) {
    kind = Kind::json;
    has_typed_members = name.starts_with("blob") || name.starts_with("bytea") || names_a_zone(text);
  } else if (name.starts_with("bool")) {
    kind = Kind::boolean;
  } else if (name == "numeric" || name == "decimal") {
    kind = Kind::decimal;
    const auto digits = parse_number(trim(split_once(split_once(size, ',').second, ')').first));
    if (digits && *digits >= 0 && *digits <= 15) scale = static_cast<int>(*digits);
  } else if (names_a_time(name)) {
    kind = names_a_zone(text) ? Kind::instant : Kind::time;
  } else if (name == "integer" || name == "int" || name == "bigint" || name == "smallint") {
    kind = Kind::integer;
  } else if (name == "real" || name == "float" || name.starts_with("double")) {
    kind = Kind::real;
  }
}

Result<Datum> fit_to_sqlite(const Column& column, Datum value, Purpose purpose) {
  if (value.is_null() || value.type == Type::bytes) return value;
  const DeclaredType declared(column.type);
  if (purpose == Purpose::storing && would_lose_digits(value, declared)) {
    return fail(
        "SQLite keeps {} digits in column \"{}\" of type {}, and would round {}. Use a TEXT "
        "column, or PostgreSQL.",
        exact_digits, column.name, column.type, shorten(value.text, 100));
  }
  std::optional<Datum> fitted;
  switch (declared.kind) {
    case DeclaredType::Kind::other:
      // A boolean is stored as text here, since a TEXT column would otherwise get 1 for true.
      return value.type == Type::boolean && (column.type == "text" || column.type.contains("char"))
                 ? Datum::of_text(value.text)
                 : value;
    case DeclaredType::Kind::json:
      return Datum::of_text(purpose == Purpose::matching ? canonical_json(value.to_json())
                                                         : value.to_json());
    case DeclaredType::Kind::instant:
    case DeclaredType::Kind::time:
      fitted = as_time(value, declared, purpose);
      break;
    case DeclaredType::Kind::boolean:
      fitted = as_boolean(value);
      break;
    default:
      // Many SQLite tables keep their flags in integers.
      fitted = value.type == Type::boolean && declared.kind == DeclaredType::Kind::integer
                   ? value
                   : as_number(value, declared, purpose);
  }
  if (fitted) return std::move(*fitted);
  return fail("invalid input for column \"{}\" of type {}: {}", column.name, column.type,
              shorten(value.to_json(), 100));
}

}  // namespace easel
