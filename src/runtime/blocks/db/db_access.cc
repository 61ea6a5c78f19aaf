#include "runtime/blocks/db/db_access.h"

#include "runtime/connectors/sqlite/sqlite_dialect.h"

namespace easel {

namespace {

// A session whose every statement fails. It owns its database.
std::shared_ptr<SqlSession> session_of_gone_database(EventLoop& loop) {
  struct Gone {
    explicit Gone(EventLoop& its_loop)
        : database(its_loop, sqlite_dialect(), Json::object(), [] {
            return ready<Result<std::unique_ptr<SqlConnection>>>(integration_is_gone());
          }) {}

    SqlDatabase database;
    SqlSession session{database};
  };
  const auto gone = std::make_shared<Gone>(loop);
  return {gone, &gone->session};
}

}  // namespace

Task<Result<SqlAccess>> access_for(const Step& step, const Expr& connection) {
  SqlAccess access{&step.run, step.record, CO_TRY(co_await step.text(connection))};
  SqlDatabase* database = CO_TRY(connector_of<SqlDatabase>(step.run, access.connection));
  for (const OpenTransaction* open = step.frame.transaction; open != nullptr; open = open->outer) {
    if (&open->access.session->database() != database &&
        open->access.connection != access.connection)
      continue;
    access.session = open->access.session;
    access.transaction = open->access.transaction;
    co_return access;
  }
  access.session = database == nullptr ? session_of_gone_database(step.run.loop())
                                       : std::make_shared<SqlSession>(*database);
  co_return access;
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
