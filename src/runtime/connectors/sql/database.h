#pragma once

#include <deque>
#include <map>

#include "model/schema/schema.h"
#include "runtime/connectors/connector.h"
#include "runtime/connectors/pool.h"
#include "runtime/connectors/sql/dialect.h"
#include "runtime/connectors/sql/grouped_write.h"

namespace easel {

// What a database's driver supplies. It runs one statement at a time. Destroying it stops a running
// statement and rolls back an open transaction.
class SqlConnection {
 public:
  virtual ~SqlConnection() = default;

  virtual Task<Result<Rows>> run(Statement statement) = 0;
  // Only for a dialect that shares commits. It fails if the writes' results are not known.
  virtual Task<Result<>> run_group(WriteGroup group);
  // True from the start of run() until its end, and for good if that was cancelled or it broke.
  virtual bool is_busy_or_broken() const = 0;
  virtual bool is_in_transaction() const = 0;
  // False if its transaction has surely only read.
  virtual bool may_have_written() const { return true; }
  // False if it cannot serve another user.
  virtual bool is_alive() = 0;
  // Starts to undo what users' SQL has left on the connection, without waiting.
  virtual void reset() = 0;

  bool is_clean() const { return !is_busy_or_broken() && !is_in_transaction(); }
};

// The group `database`. Statements go through a Session.
class SqlDatabase : public Connector {
 public:
  static constexpr Group group = Group::database;

  SqlDatabase(EventLoop& loop, const Dialect& dialect, const Json& settings,
              Pool<SqlConnection>::Connect connect);

  Task<Result<>> test() override;
  EventLoop& loop() const { return loop_; }
  const Dialect& dialect() const { return dialect_; }

  // The writes that arrive during one commit share the next. The dialect must allow that.
  Task<Result<Rows>> write_in_group(std::shared_ptr<GroupedWrite> write);

  // What sql/commits.h knows of this database.
  struct CommitTracking {
    std::optional<bool> is_supported;
    bool has_table = false;
    std::vector<std::int64_t> free_rows;  // of that table
  };
  const std::shared_ptr<CommitTracking>& commit_tracking() const { return commit_tracking_; }

 private:
  friend class SqlSession;
  struct KnownTable {
    std::shared_ptr<const TableInfo> info;
    Instant read_at;
  };
  using TableCache = std::map<std::string, KnownTable>;

  struct QueuedWrite {
    std::shared_ptr<GroupedWrite> write;
    Event ended;
    Result<> outcome;
  };

  Task<> commit_queued_writes();

  EventLoop& loop_;
  const Dialect& dialect_;
  Milliseconds query_timeout_;
  Pool<SqlConnection> pool_;
  TableCache tables_;
  std::shared_ptr<CommitTracking> commit_tracking_ = std::make_shared<CommitTracking>();
  std::deque<std::shared_ptr<QueuedWrite>> queued_writes_;
  TaskGroup committing_;  // last, since it uses the others
};

// queryTimeoutMs and maxConnections.
std::vector<Field> database_settings();

}  // namespace easel
