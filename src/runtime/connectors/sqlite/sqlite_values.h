#pragma once

#include "runtime/connectors/sqlite/sqlite_times.h"
#include "runtime/connectors/sqlite/sqlite_types.h"

struct sqlite3_stmt;
struct sqlite3_value;

namespace easel {

// The values must outlive the statement's run.
Result<> bind_values(sqlite3_stmt* handle, const std::vector<Datum>& values);

class RowReader {
 public:
  // SQLite tells no declared type for what RETURNING gives, so that is looked up in
  // `written_table`.
  RowReader(sqlite3_stmt* handle, const std::string& written_table, const Statement& statement);

  Result<> read_row();
  Rows take() { return writer_.take(); }

 private:
  bool write_cell(int column, std::string& json) const;

  sqlite3_stmt* handle_;
  RowWriter writer_;
  std::vector<DeclaredType> types_;
  int first_cursor_column_;
};

// The bytes of a value as text. Null gives "".
std::string_view text_of(sqlite3_value* value);
// Nothing unless the value is a time in one of the forms of sqlite_times.h.
std::optional<PreciseTime> time_of(sqlite3_value* value);

}  // namespace easel
