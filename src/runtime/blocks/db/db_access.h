#pragma once

#include "runtime/blocks/connection.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// A db_transaction block whose chain is running.
struct OpenTransaction {
  std::shared_ptr<SqlSession> session;
  const OpenTransaction* outer;
};

// The session of the transaction on this database that encloses the step, or null.
std::shared_ptr<SqlSession> enclosing_session(const Step& step, const SqlDatabase& database);

// That session, or else one for this step alone.
Task<Result<std::shared_ptr<SqlSession>>> session_for(const Step& step, const Expr& connection);

// To be awaited before a write. One inside a transaction takes effect only with that.
Task<Result<>> before_write(const Step& step, const SqlSession& session);

// "failed to execute <operation> db block"
std::string db_failure_text(const char* operation);

// The task's result. Its failure becomes the cause of the block's.
template <class T>
Task<Result<T>> as_block(const char* operation, Task<Result<T>> task) {
  Result<T> result = co_await task;
  if (result) co_return result;
  // An error with a payload is the HTTP caller's mistake, so it is passed on unchanged.
  if (!result.error().payload.empty()) co_return result;
  co_return fail_because(db_failure_text(operation), result.error().with_cause());
}

// Converts a value for a condition or a column. It refuses NaN, which arithmetic on a missing value
// gives.
Result<Datum> to_column_value(Realm& realm, const Value& value);

Value list_of(const Rows& rows);
// null if there is none.
Value first_of(Rows rows);

}  // namespace easel
