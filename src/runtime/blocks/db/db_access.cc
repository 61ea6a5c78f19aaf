#include "runtime/blocks/db/db_access.h"

namespace easel {

std::shared_ptr<SqlSession> enclosing_session(const Step& step, const SqlDatabase& database) {
  for (const OpenTransaction* open = step.frame.transaction; open != nullptr; open = open->outer) {
    if (&open->session->database() == &database) return open->session;
  }
  return nullptr;
}

Task<Result<std::shared_ptr<SqlSession>>> session_for(const Step& step, const Expr& connection) {
  SqlDatabase& database = *CO_TRY(co_await connector_of<SqlDatabase>(step, connection));
  std::shared_ptr<SqlSession> session = enclosing_session(step, database);
  co_return session ? session : std::make_shared<SqlSession>(database);
}

Task<Result<>> before_write(const Step& step, const SqlSession& session) {
  return enclosing_session(step, session.database()) ? ready(Result<>()) : step.before_effect();
}

std::string db_failure_text(const char* operation) {
  return fmt::format("failed to execute {} db block", operation);
}

// PostgreSQL would store it, and takes it for larger than every number.
Result<Datum> to_column_value(Realm& realm, const Value& value) {
  if (value.is_number() && std::isnan(value.as_number()))
    return fail("NaN cannot be stored or compared. Is a value missing from its calculation?");
  return to_datum(realm, value);
}

Value list_of(const Rows& rows) {
  return Value::rows(rows.to_list(), {rows.typed_columns.begin(), rows.typed_columns.end()});
}

Value first_of(Rows rows) {
  if (rows.objects.empty()) return Value::null();
  return Value::rows(std::move(rows.objects.front()),
                     {rows.typed_columns.begin(), rows.typed_columns.end()});
}

}  // namespace easel
