#include "supervisor/store/sqlite_database.h"

#include <mutex>
#include <set>
#include <unordered_map>

#include "supervisor/store/sqlite_readers.h"

namespace easel {
namespace {

template <class T>
T checked(Result<T> result) {
  if (!result) throw StoreFault("The store failed: " + result.error().message);
  return take_value(result);
}

// What the connections to one file share. Only this process writes to it.
struct SharedFile {
  SharedFile(const Path& file, std::size_t log_bytes_max)
      : path(file), readers(file, log_bytes_max) {}

  const Path path;
  SqliteReaders readers;
  // SQLite's own lock can only be polled. And before 3.44.6, SQLite can corrupt a file if two
  // connections write or checkpoint at the same instant.
  std::mutex writer;
  std::mutex locks_mutex;
  std::set<std::string> locks;
};

class SqliteDatabase : public Database {
 public:
  explicit SqliteDatabase(std::shared_ptr<SharedFile> file)
      : file_(std::move(file)),
        connection_(checked(SqliteConnection::open(file_->path, SqliteConnection::Mode::create))) {
    checked(connection_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "
        "PRAGMA journal_size_limit = 4194304; PRAGMA temp_store = MEMORY"));
  }

  std::unique_ptr<Database> open_another() const override {
    return std::make_unique<SqliteDatabase>(file_);
  }

  std::vector<Row> query(const std::string& sql, std::span<const SqlValue> values) override {
    const Prepared& prepared = prepare(sql);
    const WriteLock lock = prepared.statement.only_reads() ? WriteLock() : prepare_to_write();
    return execute(prepared, values);
  }

  void run_script(const std::string& sql) override {
    const WriteLock lock = prepare_to_write();
    checked(connection_.run_script(sql));
  }

  bool try_lock(const std::string& name) override {
    const std::scoped_lock lock(file_->locks_mutex);
    file_->locks.insert(name);
    return true;
  }

  void unlock(const std::string& name) override {
    const std::scoped_lock lock(file_->locks_mutex);
    file_->locks.erase(name);
  }

  bool is_locked(const std::string& name) override {
    const std::scoped_lock lock(file_->locks_mutex);
    return file_->locks.contains(name);
  }

 private:
  using WriteLock = std::unique_lock<std::mutex>;

  struct LeaveReaders {
    void operator()(SqliteReaders* readers) const { readers->leave(); }
  };
  using Reading = std::unique_ptr<SqliteReaders, LeaveReaders>;

  struct Prepared {
    SqliteStatement statement;
    std::shared_ptr<const std::vector<std::string>> columns;
  };

  // Edits need no lock here, since one thread makes them all.
  void begin(Intent intent, bool is_outermost) override {
    if (intent == Intent::writing) {
      take_write_lock();
    } else if (is_outermost) {
      file_->readers.enter([this] {
        const WriteLock lock(file_->writer);
        execute(prepare("PRAGMA wal_checkpoint(PASSIVE)"));
      });
      Reading reading(&file_->readers);
      execute(prepare("BEGIN"));
      reading_ = std::move(reading);
    }
    ++depth_;
  }

  void commit(bool is_outermost) override {
    if (is_outermost) {
      execute(prepare("COMMIT"));
    } else if (has_savepoint()) {
      execute(prepare("RELEASE nested"));
    }
    leave_level();
  }

  void roll_back(bool is_outermost) override {
    // After some faults, such as a full disk, SQLite has rolled back by itself.
    const bool has_work = connection_.is_in_transaction() && (is_outermost || has_savepoint());
    const char* sql = is_outermost ? "ROLLBACK" : "ROLLBACK TO nested; RELEASE nested";
    const Result<> outcome = has_work ? connection_.run_script(sql) : Result<>();
    leave_level();
    checked(outcome);
  }

  // An inner transaction gets its savepoint only at its first write.
  bool has_savepoint() const { return savepoints_ + 1 == depth_; }

  void leave_level() {
    --depth_;
    savepoints_ = std::min(savepoints_, std::max(depth_ - 1, 0));
    if (depth_ > 0) return;
    write_lock_ = {};
    reading_.reset();
  }

  // Outside a transaction, it gives the lock for one statement.
  WriteLock prepare_to_write() {
    if (depth_ == 0) return WriteLock(file_->writer);
    take_write_lock();
    for (; !has_savepoint(); ++savepoints_) execute(prepare("SAVEPOINT nested"));
    return {};
  }

  void take_write_lock() {
    if (write_lock_) return;
    // SQLite refuses a write in a transaction whose snapshot is older than the last commit, so the
    // transaction starts again.
    if (connection_.is_in_transaction()) execute(prepare("COMMIT"));
    WriteLock lock(file_->writer);
    execute(prepare("BEGIN IMMEDIATE"));
    write_lock_ = std::move(lock);
  }

  const Prepared& prepare(const std::string& sql) {
    if (const auto known = prepared_.find(sql); known != prepared_.end()) return known->second;
    SqliteStatement statement = checked(connection_.prepare(sql));
    auto columns = std::make_shared<std::vector<std::string>>();
    for (int i = 0; i < statement.column_count(); ++i)
      columns->emplace_back(statement.column_name(i));
    return prepared_.emplace(sql, Prepared{std::move(statement), columns}).first->second;
  }

  static std::vector<Row> execute(const Prepared& prepared, std::span<const SqlValue> values = {}) {
    const SqliteStatement& statement = prepared.statement;
    const SqliteStatement::Execution execution = statement.execute();
    int index = 0;
    for (const SqlValue& value : values)
      checked(std::visit([&](const auto& content) { return statement.bind(++index, content); },
                         value.content));
    std::vector<Row> rows;
    while (checked(statement.step())) rows.push_back(read_row(prepared));
    return rows;
  }

  static Row read_row(const Prepared& prepared) {
    const SqliteStatement& statement = prepared.statement;
    Row row{prepared.columns};
    row.values.reserve(prepared.columns->size());
    for (int i = 0; i < statement.column_count(); ++i)
      row.values.push_back(statement.is_text(i) ? SqlValue(statement.text(i))
                                                : SqlValue(statement.integer(i)));
    return row;
  }

  std::shared_ptr<SharedFile> file_;
  SqliteConnection connection_;
  // Prepared statements by their SQL. All of it is Easel's own, so the cache stays small.
  std::unordered_map<std::string, Prepared> prepared_;
  Reading reading_;
  WriteLock write_lock_;
  int depth_ = 0;
  int savepoints_ = 0;
};

}  // namespace

std::unique_ptr<Database> open_sqlite_store(const Path& file, std::size_t log_bytes_max) {
  return std::make_unique<SqliteDatabase>(std::make_shared<SharedFile>(file, log_bytes_max));
}

Result<SqliteSnapshot> SqliteSnapshot::of(const Path& file) {
  // Read-only, so that it can never checkpoint beside a writer.
  SqliteConnection connection = TRY(SqliteConnection::open(file, SqliteConnection::Mode::read));
  // It is the first read that fixes what a transaction sees.
  TRY(connection.run_script("BEGIN; SELECT COUNT(*) FROM sqlite_schema"));
  return SqliteSnapshot(std::move(connection));
}

Result<> SqliteSnapshot::copy_to(const Path& file) const {
  TRY(write_private_file(file, ""));
  return connection_.copy_into(TRY(SqliteConnection::open(file, SqliteConnection::Mode::write)));
}

}  // namespace easel
