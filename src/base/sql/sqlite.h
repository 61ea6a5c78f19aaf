#pragma once

// The wrapper of SQLite's C interface that the store, the drivers and the search indexes share.

#include <memory>
#include <string_view>

#include "base/files.h"
#include "base/result.h"

struct sqlite3;
struct sqlite3_stmt;

namespace easel {

// A prepared statement. It must not outlive its connection.
class SqliteStatement {
 public:
  // Resets the statement as it goes, which ends its read and lets go of the bound texts.
  using Execution = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  explicit SqliteStatement(sqlite3_stmt* handle);

  // Null for SQL that had only white space and comments.
  sqlite3_stmt* handle() const { return handle_.get(); }
  bool only_reads() const;

  [[nodiscard]] Execution execute() const;
  // Parameters count from 1. The text must last until the execution ends.
  Result<> bind(int index, std::string_view text) const;
  Result<> bind(int index, std::int64_t number) const;
  // True if there is a row to read.
  Result<bool> step() const;

  // Columns count from 0.
  int column_count() const;
  const char* column_name(int column) const;
  bool is_text(int column) const;
  std::string_view text(int column) const;
  std::int64_t integer(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// One thread at a time may use it. A busy file fails as `contended`.
class SqliteConnection {
 public:
  enum class Mode { read, write, create };

  // "" gives a temporary database, and ":memory:" one in memory.
  static Result<SqliteConnection> open(const Path& file, Mode mode);

  // For what only one user needs, such as an authoriser or functions of its own.
  sqlite3* handle() const { return handle_.get(); }
  bool is_in_transaction() const;

  // Takes the first statement off `sql`.
  Result<SqliteStatement> prepare_next(std::string_view& sql) const;
  Result<SqliteStatement> prepare(std::string_view sql) const { return prepare_next(sql); }
  // Several statements, whose rows are dropped.
  Result<> run_script(const std::string& sql) const;
  // Overwrites `other` with the whole of this database.
  Result<> copy_into(const SqliteConnection& other) const;

 private:
  explicit SqliteConnection(sqlite3* handle);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace easel
