#include "runtime/connectors/sqlite/sqlite_values.h"

#include <sqlite3.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "runtime/connectors/sql/bare_values.h"

namespace easel {
namespace {

using TypeKind = DeclaredType::Kind;

int bind_value(sqlite3_stmt* handle, int index, const Datum& value) {
  const std::string& text = value.text;
  if (value.is_null()) return sqlite3_bind_null(handle, index);
  if (value.type == Datum::Type::boolean)
    return sqlite3_bind_int(handle, index, text == "true" ? 1 : 0);
  if (value.type == Datum::Type::bytes)
    return sqlite3_bind_blob64(handle, index, text.data(), text.size(), SQLITE_STATIC);
  const auto whole = value.type == Datum::Type::integer ? parse_integer(text) : std::nullopt;
  if (whole) return sqlite3_bind_int64(handle, index, *whole);
  const auto number = value.type == Datum::Type::real ? parse_number(text) : std::nullopt;
  if (number) return sqlite3_bind_double(handle, index, *number);
  if (value.type == Datum::Type::real && text.ends_with("Infinity"))
    return sqlite3_bind_double(handle, index, text.starts_with('-') ? -HUGE_VAL : HUGE_VAL);
  return sqlite3_bind_text64(handle, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

std::vector<std::string> column_names(sqlite3_stmt* handle) {
  std::vector<std::string> names;
  names.reserve(sqlite3_column_count(handle));
  for (int i = 0; i < sqlite3_column_count(handle); ++i)
    names.emplace_back(sqlite3_column_name(handle, i));
  return names;
}

void write_integer(std::int64_t number, const DeclaredType& type, std::string& json) {
  if (type.kind == TypeKind::boolean) {
    json += number != 0 ? "true" : "false";
  } else if (type.kind == TypeKind::decimal) {
    const int zeros = type.scale.value_or(0);
    json += fmt::format("\"{}{}{}\"", number, zeros > 0 ? "." : "", std::string(zeros, '0'));
  } else {
    json += std::to_string(number);
  }
}

void write_real(double number, const DeclaredType& type, std::string& json) {
  if (!std::isfinite(number)) {
    json += number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else if (type.kind == TypeKind::decimal) {
    json += type.scale ? fmt::format("\"{:.{}f}\"", number, *type.scale)
                       : fmt::format("\"{}\"", number);
  } else {
    // With an exponent, so that a large one is not taken for a BigInt.
    json += std::abs(number) < 0x1p53 ? fmt::format("{}", number) : fmt::format("{:.16e}", number);
  }
}

// JSON has no infinity, and in a cursor its text must not be taken for a column's text.
void write_cursor_real(double number, std::string& json) {
  const bool is_infinite = std::isinf(number);
  if (is_infinite) json += R"({"real":)";
  write_real(number, DeclaredType(""), json);
  if (is_infinite) json += '}';
}

bool write_text(std::string_view text, const DeclaredType& type, std::string& json) {
  if (type.kind == TypeKind::json && Json::accept(text) && !text.contains('\0') &&
      text == without_bom(text)) {
    json += text;
    return type.has_typed_members;
  }
  append_quoted(json, text);
  return false;
}

}  // namespace

std::string_view text_of(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return text == nullptr ? "" : std::string_view(text, sqlite3_value_bytes(value));
}

std::optional<PreciseTime> time_of(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
    return time_from_number(sqlite3_value_double(value));
  return type == SQLITE_TEXT ? time_from_text(text_of(value)) : std::nullopt;
}

Result<> bind_values(sqlite3_stmt* handle, const std::vector<Datum>& values) {
  std::size_t highest = 0;
  for (int index = 1; index <= sqlite3_bind_parameter_count(handle); ++index) {
    // SQLite numbers $2 and $1 in the order that it meets them.
    auto number = static_cast<std::size_t>(index);
    if (const char* name = sqlite3_bind_parameter_name(handle, index))
      std::from_chars(name + 1, name + std::strlen(name), number);
    if (number < 1 || number > values.size())
      return fail("the SQL has ${}, but it was given {}", number, count_of(values.size(), "value"));
    if (const int code = bind_value(handle, index, values[number - 1]); code != SQLITE_OK)
      return fail("{}", sqlite3_errstr(code));
    highest = std::max(highest, number);
  }
  if (highest < values.size())
    return fail("the SQL takes {}, but it was given {}", count_of(highest, "value"), values.size());
  return {};
}

RowReader::RowReader(sqlite3_stmt* handle, const std::string& written_table,
                     const Statement& statement)
    : handle_(handle),
      writer_(column_names(handle), statement.cursor_columns),
      first_cursor_column_(sqlite3_column_count(handle) -
                           static_cast<int>(statement.cursor_columns)) {
  for (int i = 0; i < sqlite3_column_count(handle); ++i) {
    const char* declared = sqlite3_column_decltype(handle, i);
    if (declared == nullptr && !written_table.empty()) {
      sqlite3_table_column_metadata(sqlite3_db_handle(handle), nullptr, written_table.c_str(),
                                    sqlite3_column_name(handle, i), &declared, nullptr, nullptr,
                                    nullptr, nullptr);
    }
    types_.emplace_back(declared == nullptr ? "" : declared);
  }
  for (const auto& [index, column] : bare_values(statement)) {
    if (!column || *column >= types_.size()) continue;
    const Datum::Type given = statement.values[index].type;
    if (given == Datum::Type::boolean) types_[*column].kind = TypeKind::boolean;
    if (given == Datum::Type::json) types_[*column].kind = TypeKind::json;
  }
}

Result<> RowReader::read_row() {
  return writer_.add_row([this](std::size_t column, std::string& json) {
    return write_cell(static_cast<int>(column), json);
  });
}

bool RowReader::write_cell(int column, std::string& json) const {
  const DeclaredType& type = types_[column];
  sqlite3_value* value = sqlite3_column_value(handle_, column);
  if (const auto time = type.kind == TypeKind::instant ? time_of(value) : std::nullopt) {
    append_quoted(json, to_precise_iso(*time));
    return true;
  }
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      write_integer(sqlite3_value_int64(value), type, json);
      return false;
    case SQLITE_FLOAT:
      if (column >= first_cursor_column_) {
        write_cursor_real(sqlite3_value_double(value), json);
      } else {
        write_real(sqlite3_value_double(value), type, json);
      }
      return false;
    case SQLITE_TEXT:
      return write_text(text_of(value), type, json);
    case SQLITE_BLOB: {
      const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
      append_buffer(json, {bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))});
      return true;
    }
    default:
      json += "null";
      return false;
  }
}

}  // namespace easel
