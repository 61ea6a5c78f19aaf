#pragma once

#include <unordered_map>

#include "base/files.h"
#include "base/net/helper_thread.h"
#include "base/sql/sqlite.h"
#include "runtime/connectors/sql/rows.h"

namespace easel {

// One connection to an SQLite file that other workers use too. Its calls block, so they are made on
// a HelperThread, and give up once their job is abandoned.
//
// Writers also take a lock of Easel's own, for as long as their transaction lasts. SQLite before
// 3.44.6 can corrupt a file if two connections write or checkpoint at the same instant.
class SqliteFile {
 public:
  // `setup` is run once the file is open, which happens at the first call.
  SqliteFile(Path path, std::string setup) : path_(std::move(path)), setup_(std::move(setup)) {}
  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;

  Result<Rows> run(const Statement& statement, HelperThread::Abandoned abandoned);
  bool is_in_transaction() const;
  // Does nothing outside a transaction. It is not given up, even if its job is abandoned.
  void roll_back();
  bool holds_write_lock() const { return has_write_lock_; }
  // True once SQL has left something on the connection, such as a temporary table.
  bool has_session_state() const { return has_session_state_; }

  // As the `sql` of a statement: its one value is a script, which may not end the transaction.
  static constexpr const char* migration_marker = "-- migration";

 private:
  struct Prepared {
    SqliteStatement statement;
    std::string written_table;
    bool is_last = true;  // nothing follows it in its text
  };

  Result<> open();
  Result<Rows> run_open(const Statement& statement);
  Result<Rows> run_script(std::string_view sql, bool is_handwritten, bool may_only_read = false);
  // Takes the first statement off `sql`. Its handle is null if there is none.
  Result<Prepared> prepare(std::string_view& sql, bool is_handwritten);
  Result<Rows> execute(const Prepared& prepared, const Statement& statement);
  Result<Rows> run_after(const LastWrite& last, const Statement& statement);
  std::int64_t changes() const;
  Result<> take_write_lock();
  // SQLite says only "not authorized" where the authoriser knows why.
  Failure explain(const Error& error) const;
  static int authorise(void* self, int action, const char* first, const char* second,
                       const char* database, const char* trigger);

  Path path_;
  std::string setup_;
  Descriptor lock_file_;
  bool has_write_lock_ = false;
  bool has_session_state_ = false;
  // Declared after the lock, so that the connection closes, and rolls back, before the lock is
  // released.
  std::optional<SqliteConnection> connection_;
  std::unordered_map<std::string, Prepared> prepared_;
  const std::atomic<bool>* abandoned_ = nullptr;
  // Of a statement's `last_write`, until that statement writes.
  std::optional<std::int64_t> given_changes_;
  // For authorise(), while a statement is being prepared.
  bool is_handwritten_ = false;
  bool is_migrating_ = false;
  std::string written_table_;
  std::string refusal_;
};

}  // namespace easel
