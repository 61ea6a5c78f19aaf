#include "base/sql/sqlite.h"

#include <sqlite3.h>

#include "base/clock.h"
#include "base/limits.h"

namespace easel {
namespace {

Failure last_error(sqlite3* connection) {
  // SQLite calls it an I/O error when the WAL's index is the file that has no room.
  if (sqlite3_extended_errcode(connection) == SQLITE_IOERR_SHMSIZE)
    return fail("{}", sqlite3_errstr(SQLITE_FULL));
  const bool is_busy = sqlite3_errcode(connection) == SQLITE_BUSY;
  return fail(is_busy ? ErrorCode::contended : ErrorCode::failed, "{}", sqlite3_errmsg(connection));
}

Result<> checked(sqlite3* connection, int code) {
  return code == SQLITE_OK ? Result<>() : last_error(connection);
}

}  // namespace

SqliteStatement::SqliteStatement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

bool SqliteStatement::only_reads() const { return sqlite3_stmt_readonly(handle()) != 0; }

SqliteStatement::Execution SqliteStatement::execute() const { return {handle(), sqlite3_reset}; }

Result<> SqliteStatement::bind(int index, std::string_view text) const {
  return checked(sqlite3_db_handle(handle()),
                 sqlite3_bind_text64(handle(), index, text.empty() ? "" : text.data(), text.size(),
                                     SQLITE_STATIC, SQLITE_UTF8));
}

Result<> SqliteStatement::bind(int index, std::int64_t number) const {
  return checked(sqlite3_db_handle(handle()), sqlite3_bind_int64(handle(), index, number));
}

Result<bool> SqliteStatement::step() const {
  const int code = sqlite3_step(handle());
  if (code != SQLITE_ROW && code != SQLITE_DONE) return last_error(sqlite3_db_handle(handle()));
  return code == SQLITE_ROW;
}

int SqliteStatement::column_count() const { return sqlite3_column_count(handle()); }

const char* SqliteStatement::column_name(int column) const {
  return sqlite3_column_name(handle(), column);
}

bool SqliteStatement::is_text(int column) const {
  return sqlite3_column_type(handle(), column) == SQLITE_TEXT;
}

std::string_view SqliteStatement::text(int column) const {
  const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(handle(), column));
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
}

std::int64_t SqliteStatement::integer(int column) const {
  return sqlite3_column_int64(handle(), column);
}

SqliteConnection::SqliteConnection(sqlite3* handle) : handle_(handle, sqlite3_close_v2) {}

Result<SqliteConnection> SqliteConnection::open(const Path& file, Mode mode) {
  // Its count of memory, which nothing reads, would take one mutex for all threads' allocations.
  [[maybe_unused]] static const int is_configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  int flags = mode == Mode::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  if (mode == Mode::create) flags |= SQLITE_OPEN_CREATE;
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  SqliteConnection connection(handle);  // it has to be closed even after a failure
  TRY(checked(handle, code));
  sqlite3_busy_timeout(handle, static_cast<int>(Milliseconds(limits::connect_wait_max).count()));
  return connection;
}

bool SqliteConnection::is_in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }

Result<SqliteStatement> SqliteConnection::prepare_next(std::string_view& sql) const {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  TRY(checked(handle(), sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()),
                                           &statement, &rest)));
  sql.remove_prefix(rest - sql.data());
  return SqliteStatement(statement);
}

Result<> SqliteConnection::run_script(const std::string& sql) const {
  return checked(handle(), sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

Result<> SqliteConnection::copy_into(const SqliteConnection& other) const {
  sqlite3_backup* backup = sqlite3_backup_init(other.handle(), "main", handle(), "main");
  if (backup == nullptr) return last_error(other.handle());
  const int outcome = sqlite3_backup_step(backup, -1);
  TRY(checked(other.handle(), sqlite3_backup_finish(backup)));
  if (outcome != SQLITE_DONE) return fail("{}", sqlite3_errstr(outcome));
  return {};
}

}  // namespace easel
