#pragma once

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
  Task<Answer> perform(SqlAccess access, CallKind kind, Statement statement,
                       std::size_t settings_before, OpenCall& call);
  Task<Answer> perform_alone(const SqlAccess& access, Statement statement, OpenCall& call);
  Task<Answer> perform_unmarked(Statement statement, OpenCall& call);

  SqlAccess access_;
  bool is_enclosed_;  // by a db_transaction block
  // What has changed the session. After a crash the journal answers these, and the new session
  // needs them all the same.
  std::vector<Statement> settings_;
  std::size_t settings_made_ = 0;
  Semaphore order_;
  TaskGroup unanswered_;
};

}  // namespace easel
