#pragma once

#include "runtime/blocks/connection.h"
#include "runtime/connectors/sql/describe.h"
#include "runtime/connectors/sql/session.h"
#include "runtime/engine/recorded_sql.h"
#include "runtime/engine/run.h"

namespace easel {

// A db_transaction block whose chain is running.
struct OpenTransaction {
  SqlAccess access;
  const OpenTransaction* outer;
};

// That of the transaction on this database which encloses the step, or else a session for this step
// alone.
Task<Result<SqlAccess>> access_for(const Step& step, const Expr& connection);

// "failed to execute <operation> db block"
std::string db_failure_text(const char* operation);

// The task's result. Its failure becomes the cause of the block's.
template <class T>
Task<Result<T>> as_block(const char* operation, Task<Result<T>> task) {
  Result<T> result = co_await task;
  if (result) co_return result;
  // An error with a payload is the HTTP caller's mistake, so it is passed on unchanged.
  if (!result.error().payload.empty()) co_return result;
  co_return fail_because(db_failure_text(operation), std::move(result.error()));
}

// Converts a value for a condition or a column. It refuses NaN, which arithmetic on a missing value
// gives.
Result<Datum> to_column_value(Realm& realm, const Value& value);

Value list_of(const Rows& rows);
// null if there is none.
Value first_of(Rows rows);

}  // namespace easel
