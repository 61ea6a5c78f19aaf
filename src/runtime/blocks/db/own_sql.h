#pragma once

#include "runtime/blocks/db/sql_control.h"
#include "runtime/engine/recorded_sql.h"

namespace easel {

// The statements of one db_native step in a durable run, which are each a call.
class OwnSql : public std::enable_shared_from_this<OwnSql> {
 public:
  explicit OwnSql(SqlAccess access)
      : access_(std::move(access)),
        is_enclosed_(access_.transaction),
        order_(access_.run->loop(), 1) {}

  Task<Result<Rows>> run(Statement statement);
  // Waits for the statements that have been asked for.
  Task<> settle() { return until_empty(access_.run->executor(), unanswered_); }
  // True if the step's own SQL has begun a transaction, and not ended it.
  bool has_open_transaction() const { return access_.transaction && !is_enclosed_; }

 private:
  // A statement, with what held when it was asked for.
  struct Query {
    SqlAccess access;
    CallKind kind;
    SqlControl control;
    Statement statement;
    std::size_t settings_before;
    bool may_write_unnoticed;
  };

  bool is_sqlite() const { return !access_.session->dialect().tracks_transactions(); }
  CallKind classify(const SqlControl& control);
  Task<Result<Rows>> execute(Statement statement);
  Task<Answer> perform(Query query, OpenCall& call);
  Task<Answer> perform_in_transaction(const Query& query, OpenCall& call);
  Task<Answer> perform_alone(const Query& query, OpenCall& call);
  Task<Answer> perform_unmarked(const Query& query, bool may_commit_a_part, OpenCall& call);

  SqlAccess access_;
  bool is_enclosed_;  // by a db_transaction block
  // What has changed the session. After a crash the journal answers these, and the new session
  // needs them all the same.
  std::vector<Statement> settings_;
  std::size_t settings_made_ = 0;
  std::string opening_savepoint_;
  bool may_write_unnoticed_ = false;  // in the open transaction
  // The connection's own would be that of a commit's mark, and after a crash it has none.
  LastWrite last_write_;
  bool has_run_any_ = false;  // on this connection
  Semaphore order_;
  TaskGroup unanswered_;
};

}  // namespace easel
