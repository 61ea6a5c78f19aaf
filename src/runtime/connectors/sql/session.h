#pragma once

#include "runtime/connectors/sql/database.h"

namespace easel {

// The use of one connection, which it takes at its first statement. Concurrent statements run one
// at a time. Destroying it rolls back what it has not committed.
//
// Stopping a statement costs the connection. So one that has started inside a transaction runs to
// its end even if its caller is cancelled, as is a branch that loses a race.
class SqlSession {
 public:
  explicit SqlSession(SqlDatabase& database) : database_(database), lock_(database.loop_, 1) {}

  SqlDatabase& database() const { return database_; }
  const Dialect& dialect() const { return database_.dialect_; }

  Task<Result<Rows>> run(Statement statement);
  // All of them or none, with their rows joined.
  Task<Result<Rows>> run_together(std::vector<Statement> statements);
  // The same, outside any transaction, where the dialect shares commits.
  Task<Result<Rows>> write_in_group(std::shared_ptr<GroupedWrite> write);
  Task<Result<std::shared_ptr<const TableInfo>>> table(std::string name);

  // After a statement of the transaction has failed, so do all later ones and the commit. That is
  // PostgreSQL's rule, and this keeps it for every database.
  Task<Result<>> begin(std::string isolation);
  Task<Result<>> commit();
  // Cannot fail: a connection that does not roll back is closed.
  Task<> roll_back();
  // The same, but the session can go on, on the same connection if that still works.
  Task<> roll_back_and_go_on();

  // True also after a handwritten BEGIN.
  bool is_in_transaction() const { return lease_ && (*lease_)->is_in_transaction(); }

  bool may_have_written() const { return lease_ && (*lease_)->may_have_written(); }
  bool has_had_a_transaction() const { return has_had_a_transaction_; }
  // Waits for the statements that have been asked for.
  Task<> settle();

 private:
  struct Running;

  Task<> end_transaction();
  Task<Result<Rows>> with_lock(Task<Result<Rows>> work);
  // The caller of these holds `lock_`.
  Task<Result<Rows>> run_each(std::vector<Statement> statements);
  Task<Result<Rows>> run_one(Statement statement);
  Task<Result<Rows>> run_locked(Statement statement);

  SqlDatabase& database_;
  Semaphore lock_;
  std::optional<Pool<SqlConnection>::Lease> lease_;
  bool has_begun_ = false;
  bool has_had_a_transaction_ = false;
  // After a user's SQL, a name may mean a table that other sessions do not see.
  bool has_run_own_sql_ = false;
  SqlDatabase::TableCache own_tables_;
  std::optional<Error> first_failure_;
  std::shared_ptr<Running> running_;  // last, since it uses the others
};

}  // namespace easel
