#pragma once

#include "base/limits.h"
#include "base/sql/sqlite.h"
#include "supervisor/store/database.h"

namespace easel {

// Makes the file if there is none. A commit is on disk when it returns.
std::unique_ptr<Database> open_sqlite_store(
    const Path& file, std::size_t log_bytes_max = limits::store_log_bytes_max);

// Any SQLite file as it is at one moment, whoever goes on writing to it.
class SqliteSnapshot {
 public:
  static Result<SqliteSnapshot> of(const Path& file);

  // Into a new file, which only its owner can read.
  Result<> copy_to(const Path& file) const;

 private:
  explicit SqliteSnapshot(SqliteConnection connection) : connection_(std::move(connection)) {}

  SqliteConnection connection_;
};

}  // namespace easel
