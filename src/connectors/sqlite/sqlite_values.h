#pragma once

#include "connectors/sqlite/sqlite_types.h"

struct sqlite3;
struct sqlite3_stmt;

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
};

// easel_fold(text) and easel_number(text), which the dialect uses.
void add_functions(sqlite3* connection);

}  // namespace easel
