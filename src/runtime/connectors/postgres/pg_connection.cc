#include "runtime/connectors/postgres/pg_connection.h"

#include <fmt/ranges.h>
#include <libpq-fe.h>

#include "base/net/helper_thread.h"
#include "base/text.h"
#include "runtime/connectors/postgres/pg_values.h"

namespace easel {
namespace {

struct Opened {
  PgHandle handle;
  bool is_pooled = false;
  PgConnection::Settings tracked;
  PgConnection::Settings untracked;
};

Result<PgResult> ask(PGconn* connection, const std::string& sql) {
  PgResult result(PQexec(connection, sql.c_str()));
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) return pg_failure(connection);
  return result;
}

std::string_view reported(const PGconn* connection, const char* setting) {
  const char* value = PQparameterStatus(connection, setting);
  return value == nullptr ? "" : value;
}

// It blocks, above all in looking up the host's name.
Result<Opened> open_connection(const PgOptions& options) {
  Opened opened{TRY(connect_to_pg(options.keywords))};
  PGconn* connection = opened.handle.get();

  // A pooler makes up the process id that it gives its client.
  const PgResult facts =
      TRY(ask(connection, "SELECT pg_backend_pid(), current_setting('extra_float_digits')"));
  const auto fact = [&](int column) { return parse_integer(PQgetvalue(facts.get(), 0, column)); };
  opened.is_pooled = options.has_pooler || fact(0) != PQbackendPID(connection);

  // The forms that pg_values.cc reads.
  opened.tracked = fmt::format(
      "SET client_encoding = UTF8; SET DateStyle = ISO; SET standard_conforming_strings = on; "
      "SET application_name = {};",
      quote_name(options.keywords.at("application_name")));
  const char* set = opened.is_pooled ? "SET LOCAL" : "SET";
  const bool rounds_floats = fact(1) < 1 || PQserverVersion(connection) < 12'00'00;
  if (rounds_floats) opened.untracked += fmt::format("{} extra_float_digits = 3;", set);
  if (!options.schema.empty())
    opened.untracked += fmt::format("{} search_path = {};", set, quote_name(options.schema));

  // Some poolers stop sharing a session after any SET, so none is made without need.
  const bool has_usual_forms = reported(connection, "DateStyle").starts_with("ISO") &&
                               reported(connection, "standard_conforming_strings") == "on";
  if (!has_usual_forms) TRY(ask(connection, opened.tracked));
  if (!opened.is_pooled && !opened.untracked.empty()) TRY(ask(connection, opened.untracked));
  PQsetnonblocking(connection, 1);
  return opened;
}

}  // namespace

Task<Result<std::unique_ptr<SqlConnection>>> connect_to_postgres(EventLoop& loop,
                                                                 PgOptions options) {
  HelperThread thread(loop);
  Opened opened = CO_TRY(co_await thread.run<Opened>(
      [options](HelperThread::Abandoned) { return open_connection(options); }));
  if (opened.is_pooled)
    co_return make_pooled_connection(loop, opened.handle, opened.tracked, opened.untracked);
  co_return make_direct_connection(loop, opened.handle, opened.tracked + opened.untracked);
}

Task<Result<Rows>> PgConnection::run(Statement statement) {
  is_running_ = true;
  if (client_.has_posted()) CO_TRY(co_await client_.settle());
  Result<Rows> rows = co_await send(statement);
  is_running_ = client_.is_busy();
  if (!rows && is_running_) rows.error().may_have_happened = true;
  if (!is_running_) is_in_transaction_ = client_.is_in_transaction();
  co_return rows;
}

bool PgConnection::goes_as_text(const Statement& statement) {
  const std::string_view sql = trim(statement.sql);
  const bool may_be_several = statement.is_handwritten && sql.find(';') < sql.size() - 1;
  const bool is_control = sql.starts_with("BEGIN") || sql == "COMMIT" || sql == "ROLLBACK";
  return statement.values.empty() && (may_be_several || is_control);
}

std::string PgConnection::cache_key(const Statement& statement) {
  if (!statement.is_handwritten) return statement.sql;
  return fmt::format("{} {}", fmt::join(stated_pg_types(statement), ","), statement.sql);
}

std::string PgConnection::discard_state(const Settings& afterwards) {
  return "CLOSE ALL; RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL; UNLISTEN *; "
         "SELECT pg_catalog.pg_advisory_unlock_all(); DISCARD TEMP; DISCARD SEQUENCES; " +
         afterwards;
}

}  // namespace easel
