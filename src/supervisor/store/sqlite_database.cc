#include "supervisor/store/sqlite_database.h"

#include <sqlite3.h>

#include <unordered_map>

namespace easel {
namespace {

int checked(sqlite3* connection, int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
  // SQLite calls it an I/O error when the WAL's index is the file that has no room.
  const bool is_full = sqlite3_extended_errcode(connection) == SQLITE_IOERR_SHMSIZE;
  throw StoreFault(fmt::format("The store failed: {}",
                               is_full ? sqlite3_errstr(SQLITE_FULL) : sqlite3_errmsg(connection)));
}

std::shared_ptr<sqlite3> connect(const Path& file, int flags) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  std::shared_ptr<sqlite3> connection(opened, sqlite3_close);
  checked(opened, code);
  sqlite3_busy_timeout(opened, 5000);  // a backup may be reading
  return connection;
}

class SqliteDatabase : public Database {
 public:
  explicit SqliteDatabase(const Path& file)
      : connection_(connect(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) {}

  std::vector<Row> query(const std::string& sql, std::span<const SqlValue> values) override {
    const Statement& statement = prepare(sql);
    sqlite3_stmt* handle = statement.handle.get();
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> resetter(handle, sqlite3_reset);
    int index = 0;
    for (const SqlValue& value : values) {
      const auto* text = std::get_if<std::string>(&value.content);
      check(text != nullptr
                ? sqlite3_bind_text64(handle, ++index, text->data(), text->size(), SQLITE_STATIC,
                                      SQLITE_UTF8)
                : sqlite3_bind_int64(handle, ++index, std::get<std::int64_t>(value.content)));
    }
    std::vector<Row> rows;
    while (check(sqlite3_step(handle)) == SQLITE_ROW) rows.push_back(read_row(statement));
    return rows;
  }

  void run_script(const std::string& sql) override {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }

 private:
  struct Statement {
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> handle;
    std::shared_ptr<const std::vector<std::string>> columns;
  };

  void begin(Intent /*intent*/, bool is_outermost) override {
    query(is_outermost ? "BEGIN" : "SAVEPOINT nested", {});
  }

  void commit(bool is_outermost) override { query(is_outermost ? "COMMIT" : "RELEASE nested", {}); }

  void roll_back(bool is_outermost) override {
    // After some faults, such as a full disk, SQLite has rolled back by itself.
    if (sqlite3_get_autocommit(connection_.get()) != 0) return;
    run_script(is_outermost ? "ROLLBACK" : "ROLLBACK TO nested; RELEASE nested");
  }

  int check(int code) const { return checked(connection_.get(), code); }

  const Statement& prepare(const std::string& sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
    sqlite3_stmt* handle = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &handle, nullptr));
    auto columns = std::make_shared<std::vector<std::string>>();
    for (int i = 0; i < sqlite3_column_count(handle); ++i)
      columns->emplace_back(sqlite3_column_name(handle, i));
    return statements_.emplace(sql, Statement{{handle, sqlite3_finalize}, columns}).first->second;
  }

  static Row read_row(const Statement& statement) {
    sqlite3_stmt* handle = statement.handle.get();
    Row row{statement.columns};
    row.values.reserve(statement.columns->size());
    for (int i = 0; i < sqlite3_column_count(handle); ++i) {
      if (sqlite3_column_type(handle, i) == SQLITE_TEXT) {
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(handle, i));
        row.values.emplace_back(std::string(text, sqlite3_column_bytes(handle, i)));
      } else {
        row.values.emplace_back(sqlite3_column_int64(handle, i));
      }
    }
    return row;
  }

  std::shared_ptr<sqlite3> connection_;
  // Their text is all Easel's own, so they are few.
  std::unordered_map<std::string, Statement> statements_;
};

}  // namespace

std::unique_ptr<Database> open_sqlite_store(const Path& file) {
  auto database = std::make_unique<SqliteDatabase>(file);
  database->run_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA "
      "journal_size_limit = 4194304; PRAGMA temp_store = MEMORY");
  return database;
}

// Read-only, so that it can never checkpoint beside a writer.
SqliteMoment::SqliteMoment(const Path& file) : connection_(connect(file, SQLITE_OPEN_READONLY)) {
  // It is the first read that fixes what a transaction sees.
  checked(connection_.get(),
          sqlite3_exec(connection_.get(), "BEGIN; SELECT COUNT(*) FROM sqlite_schema", nullptr,
                       nullptr, nullptr));
}

void SqliteMoment::copy_to(const Path& file) const {
  if (const Result<> made = write_private_file(file, ""); !made)
    throw StoreFault(made.error().message);
  const std::shared_ptr<sqlite3> copy = connect(file, SQLITE_OPEN_READWRITE);
  sqlite3_backup* backup = sqlite3_backup_init(copy.get(), "main", connection_.get(), "main");
  if (backup == nullptr) checked(copy.get(), sqlite3_errcode(copy.get()));
  const int outcome = sqlite3_backup_step(backup, -1);
  checked(copy.get(), sqlite3_backup_finish(backup));
  checked(copy.get(), outcome);
}

}  // namespace easel
