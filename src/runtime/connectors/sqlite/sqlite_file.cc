#include "runtime/connectors/sqlite/sqlite_file.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "runtime/connectors/sqlite/sqlite_functions.h"
#include "runtime/connectors/sqlite/sqlite_values.h"

namespace easel {
namespace {

constexpr int steps_between_checks = 10'000;

// The other pragmas could move files, or weaken the durability that the next user of the connection
// expects.
bool is_harmless_pragma(std::string_view name) {
  static constexpr std::array<std::string_view, 13> names = {
      "defer_foreign_keys", "foreign_key_check", "foreign_key_list", "index_info",  "index_list",
      "index_xinfo",        "integrity_check",   "optimize",         "quick_check", "table_info",
      "table_list",         "table_xinfo",       "user_version"};
  return std::ranges::count(names, to_lower(name)) > 0;
}

// What PostgreSQL would say of the same failure, so that a canvas works on either.
std::string sql_state_of(int code, std::string_view message) {
  if (code == SQLITE_CONSTRAINT_UNIQUE || code == SQLITE_CONSTRAINT_PRIMARYKEY) return "23505";
  if (code == SQLITE_CONSTRAINT_NOTNULL) return "23502";
  if (code == SQLITE_CONSTRAINT_FOREIGNKEY) return "23503";
  if (code == SQLITE_CONSTRAINT_CHECK) return "23514";
  if ((code & 0xff) == SQLITE_BUSY) return "55P03";
  if (message.starts_with("no such table")) return "42P01";
  if (message.starts_with("no such column")) return "42703";
  return message.contains("within a transaction") ? sql_state::refuses_a_transaction : "";
}

// True for an action whose effect lasts for as long as the connection does.
bool changes_session(int action, const char* first, const char* second, const char* database) {
  if (action == SQLITE_PRAGMA)
    return second != nullptr && equals_ignoring_case(first, "defer_foreign_keys");
  // Making anything temporary adds a row to that schema's table.
  return action == SQLITE_INSERT && database != nullptr && std::string_view(database) == "temp";
}

}  // namespace

bool SqliteFile::is_in_transaction() const {
  return connection_ && connection_->is_in_transaction();
}

Result<Rows> SqliteFile::run(const Statement& statement, HelperThread::Abandoned abandoned) {
  abandoned_ = &abandoned;
  const Result<> opened = connection_ ? Result<>() : open();
  if (!opened) connection_.reset();
  Result<Rows> rows;
  if (!opened) {
    rows = Failure(opened.error());
  } else {
    rows = statement.last_write ? run_after(*statement.last_write, statement) : run_open(statement);
  }
  if (!is_in_transaction() && has_write_lock_) {
    has_write_lock_ = false;
    flock(lock_file_.get(), LOCK_UN);
  }
  abandoned_ = nullptr;
  return rows;
}

void SqliteFile::roll_back() {
  static const std::atomic<bool> never{false};
  if (is_in_transaction()) std::ignore = run({"ROLLBACK"}, never);
}

Result<> SqliteFile::open() {
  // The file is made here, because SQLite would let everyone read it. Closing a descriptor of an
  // open database would drop this process's locks on it, so only a missing file is touched.
  mknod(path_.c_str(), S_IFREG | 0600, 0);
  lock_file_ =
      Descriptor(::open((path_.string() + "-lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock_file_) return fail_with_errno("cannot open " + path_.filename().string());
  connection_ = TRY(SqliteConnection::open(path_, SqliteConnection::Mode::write));
  sqlite3* handle = connection_->handle();

  // Without these, a misspelt "column" is taken for text, and SQL can corrupt the file.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, limits::query_result_bytes_max);

  const auto should_stop = [](void* self) {
    const std::atomic<bool>* abandoned = static_cast<SqliteFile*>(self)->abandoned_;
    return abandoned != nullptr && *abandoned ? 1 : 0;
  };
  sqlite3_progress_handler(handle, steps_between_checks, should_stop, this);
  sqlite3_set_authorizer(handle, authorise, this);
  add_functions(handle);
  // SQLite's own cannot be set.
  const auto give_changes = [](sqlite3_context* context, int /*count*/,
                               sqlite3_value** /*arguments*/) {
    sqlite3_result_int64(context, static_cast<SqliteFile*>(sqlite3_user_data(context))->changes());
  };
  sqlite3_create_function(handle, "changes", 0, SQLITE_UTF8 | SQLITE_INNOCUOUS, this, give_changes,
                          nullptr, nullptr);

  // A reader should not wait for a writer, so the lock is taken only where the mode has to change.
  if (TRY(run_script("SELECT * FROM pragma_journal_mode WHERE journal_mode = 'wal'", false))
          .objects.empty()) {
    TRY(take_write_lock());
    TRY(connection_->run_script("PRAGMA journal_mode = WAL"));
  }
  TRY(run_script("PRAGMA foreign_keys = ON; " + setup_, false));
  return {};
}

Result<Rows> SqliteFile::run_after(const LastWrite& last, const Statement& statement) {
  sqlite3_set_last_insert_rowid(connection_->handle(), last.row_id);
  given_changes_ = last.changes;
  Result<Rows> rows = run_open(statement);
  if (rows) rows->last_write = {sqlite3_last_insert_rowid(connection_->handle()), changes()};
  given_changes_.reset();
  return rows;
}

std::int64_t SqliteFile::changes() const {
  return given_changes_.value_or(sqlite3_changes64(connection_->handle()));
}

Result<Rows> SqliteFile::run_open(const Statement& statement) {
  if (statement.sql == migration_marker && !statement.is_handwritten) {
    is_migrating_ = true;
    Result<Rows> rows = run_script(statement.values.at(0).text, true);
    is_migrating_ = false;
    return rows;
  }
  auto known = prepared_.find(statement.sql);
  if (known == prepared_.end()) {
    std::string_view rest = statement.sql;
    Prepared prepared = TRY(prepare(rest, statement.is_handwritten));
    if (!prepared.is_last && statement.values.empty())
      return run_script(statement.sql, statement.is_handwritten, statement.may_only_read);
    if (!prepared.is_last &&
        TRY(prepare(rest, statement.is_handwritten)).statement.handle() != nullptr)
      return fail("SQL that has values must be one statement");
    if (prepared.statement.handle() == nullptr) return Rows();
    if (prepared_.size() >= limits::prepared_statements_max) prepared_.clear();
    known = prepared_.emplace(statement.sql, std::move(prepared)).first;
  }
  return execute(known->second, statement);
}

// Gives the rows of the last statement.
Result<Rows> SqliteFile::run_script(std::string_view sql, bool is_handwritten, bool may_only_read) {
  Rows rows;
  while (!sql.empty()) {
    const Prepared prepared = TRY(prepare(sql, is_handwritten));
    if (prepared.statement.handle() == nullptr) break;
    rows =
        TRY(execute(prepared, {.is_handwritten = is_handwritten, .may_only_read = may_only_read}));
  }
  return rows;
}

Result<SqliteFile::Prepared> SqliteFile::prepare(std::string_view& sql, bool is_handwritten) {
  is_handwritten_ = is_handwritten;
  written_table_.clear();
  refusal_.clear();
  Result<SqliteStatement> statement = connection_->prepare_next(sql);
  if (!statement) return explain(statement.error());
  return Prepared{std::move(*statement), written_table_, trim(sql).empty()};
}

Result<Rows> SqliteFile::execute(const Prepared& prepared, const Statement& statement) {
  sqlite3_stmt* handle = prepared.statement.handle();
  const SqliteStatement::Execution execution = prepared.statement.execute();
  // VACUUM, and a statement whose tables have changed, are authorised only as they run.
  is_handwritten_ = statement.is_handwritten;
  refusal_.clear();
  TRY(bind_values(handle, statement.values));
  if (!prepared.statement.only_reads() && statement.may_only_read)
    return Failure({.message = "the statement writes", .sql_state = sql_state::read_only});
  if (!prepared.statement.only_reads()) TRY(take_write_lock());

  Result<bool> has_row = prepared.statement.step();
  if (!prepared.written_table.empty()) given_changes_.reset();
  if (has_row == false) return Rows();
  RowReader reader(handle, prepared.written_table, statement);
  for (; has_row == true; has_row = prepared.statement.step()) TRY(reader.read_row());
  if (!has_row) return explain(has_row.error());
  return reader.take();
}

Result<> SqliteFile::take_write_lock() {
  // The lock is polled, since a blocked flock() could not be given up.
  for (std::chrono::microseconds pause(50); !has_write_lock_;
       pause = std::min(pause * 2, std::chrono::microseconds(2000))) {
    if (*abandoned_) return fail("the wait for the write lock was given up");
    has_write_lock_ = flock(lock_file_.get(), LOCK_EX | LOCK_NB) == 0;
    if (!has_write_lock_ && errno != EWOULDBLOCK)
      return fail_with_errno("cannot lock the database");
    if (!has_write_lock_) std::this_thread::sleep_for(pause);
  }
  return {};
}

Failure SqliteFile::explain(const Error& error) const {
  if (!refusal_.empty()) return fail("{}", refusal_);
  Failure failure(error);
  failure.error().sql_state =
      sql_state_of(sqlite3_extended_errcode(connection_->handle()), error.message);
  return failure;
}

int SqliteFile::authorise(void* self, int action, const char* first, const char* second,
                          const char* database, const char* trigger) {
  auto& file = *static_cast<SqliteFile*>(self);
  if (changes_session(action, first, second, database)) file.has_session_state_ = true;
  const bool writes_rows =
      action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE;
  if (writes_rows && trigger == nullptr && file.written_table_.empty()) file.written_table_ = first;

  // A plain VACUUM attaches a temporary database, whose name is empty.
  if (action == SQLITE_ATTACH && (first == nullptr || *first != '\0')) {
    file.refusal_ = "ATTACH and VACUUM INTO are not allowed: SQL cannot reach other files";
  } else if (action == SQLITE_PRAGMA && file.is_handwritten_ && second != nullptr &&
             !is_harmless_pragma(first)) {
    file.refusal_ = fmt::format("setting PRAGMA {} is not allowed", first);
  } else if (action == SQLITE_TRANSACTION && file.is_migrating_) {
    file.refusal_ = "a migration runs in a transaction already, so leave out BEGIN and COMMIT";
  } else {
    return SQLITE_OK;
  }
  return SQLITE_DENY;
}

}  // namespace easel
