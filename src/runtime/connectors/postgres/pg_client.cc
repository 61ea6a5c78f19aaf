#include "runtime/connectors/postgres/pg_client.h"

#include <libpq-fe.h>
#include <unistd.h>

#include "base/net/helper_thread.h"
#include "base/sockets.h"
#include "base/text.h"
#include "runtime/connectors/postgres/pg_values.h"

namespace easel {
namespace {

ErrorCode code_of(std::string_view state) {
  // A serialization failure, a deadlock, or a lock that was not given in time.
  if (state == "40001" || state == "40P01" || state == "55P03") return ErrorCode::contended;
  const bool is_data_exception = state.starts_with("22");
  return is_data_exception ? ErrorCode::invalid : ErrorCode::failed;
}

std::string message_of(const PGresult* result) {
  std::string message = pg_error_message(result);
  for (const char field : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (!pg_error_field(result, field).empty())
      message += fmt::format(" ({})", pg_error_field(result, field));
  }
  return message;
}

}  // namespace

// libpq closes its socket as soon as it breaks, so the loop watches a copy.
PgClient::PgClient(EventLoop& loop, PgHandle handle)
    : loop_(loop),
      handle_(std::move(handle)),
      socket_(dup(PQsocket(pg()))),
      watch_(loop, socket_.get()) {}

PgClient::~PgClient() {
  // The server would not notice the closed socket before the query has ended.
  if (PQtransactionStatus(pg()) != PQTRANS_ACTIVE || has_posted_) return;
  const std::shared_ptr<PGcancel> request(PQgetCancel(pg()), PQfreeCancel);
  // A pooler forgets a client that has gone, so the connection stays until the request is made.
  HelperThread(loop_).post([request, handle = handle_] {
    std::array<char, 256> ignored{};
    if (request) PQcancel(request.get(), ignored.data(), ignored.size());
  });
}

Task<Result<Rows>> PgClient::execute(const std::string& sql) {
  // It is sent at once, so `sql` need not outlive the call.
  return collect(PQsendQuery(pg(), sql.c_str()));
}

Task<Result<PgPrepared>> PgClient::prepare(const Statement& statement, std::string name) {
  PgPrepared prepared{std::move(name), stated_pg_types(statement)};
  std::vector<unsigned>& stated = prepared.stated_types;
  if (std::ranges::count(stated, 0U) == std::ssize(stated)) stated.clear();
  CO_TRY(co_await collect(PQsendPrepare(pg(), prepared.name.c_str(), statement.sql.c_str(),
                                        static_cast<int>(stated.size()), stated.data())));
  CO_TRY(co_await collect(PQsendDescribePrepared(pg(), prepared.name.c_str())));
  prepared.types = std::move(answer_.parameter_types);
  prepared.gives_rows = answer_.gives_rows;

  std::set<unsigned> unknown(prepared.types.begin(), prepared.types.end());
  std::erase_if(unknown, [&](unsigned oid) { return types_.knows(oid); });
  if (!unknown.empty()) CO_TRY(co_await learn_types(std::move(unknown)));
  co_return prepared;
}

Task<Result<Rows>> PgClient::execute(const Statement& statement, const PgPrepared& prepared) {
  answer_ = {};
  const std::size_t count = prepared.types.size();
  if (count != statement.values.size())
    co_return fail("the SQL takes {}, but it was given {}", count_of(count, "value"),
                   statement.values.size());
  std::vector<std::string> texts(count);
  std::vector<const char*> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (statement.values[i].is_null()) continue;
    texts[i] = CO_TRY(encode_pg_value(types_, types_.find(prepared.types[i]), statement.values[i]));
    values[i] = texts[i].c_str();
  }
  const unsigned* stated = prepared.stated_types.empty() ? nullptr : prepared.stated_types.data();
  const int sent = prepared.name.empty()
                       ? PQsendQueryParams(pg(), statement.sql.c_str(), static_cast<int>(count),
                                           stated, values.data(), nullptr, nullptr, 0)
                       : PQsendQueryPrepared(pg(), prepared.name.c_str(), static_cast<int>(count),
                                             values.data(), nullptr, nullptr, 0);
  co_return co_await collect(sent, statement.cursor_columns);
}

void PgClient::post(const std::string& sql) {
  // If this fails, the connection has broken, and is_alive() says so.
  PQsendQuery(pg(), sql.c_str());
  has_posted_ = true;
}

Task<Result<>> PgClient::settle() {
  has_posted_ = false;
  CO_TRY(co_await collect(1));
  co_return Result<>();
}

bool PgClient::is_busy() const {
  const PGTransactionStatusType status = PQtransactionStatus(pg());
  return status == PQTRANS_ACTIVE || status == PQTRANS_UNKNOWN;
}

bool PgClient::is_in_transaction() const { return PQtransactionStatus(pg()) != PQTRANS_IDLE; }

bool PgClient::is_alive() {
  if (has_posted_ && PQconsumeInput(pg()) == 0) return false;
  while (has_posted_ && PQisBusy(pg()) == 0) {
    const PgResult result(PQgetResult(pg()));
    if (!result) has_posted_ = false;
    if (result && PQresultStatus(result.get()) == PGRES_FATAL_ERROR) return false;
  }
  if (has_posted_) return true;
  // libpq would keep what a LISTEN has brought for ever.
  while (PGnotify* notification = PQnotifies(pg())) PQfreemem(notification);
  return !is_busy() && is_quiet(socket_.get());
}

Task<Result<PgResult>> PgClient::next_result() {
  while (PQisBusy(pg()) != 0) {
    co_await watch_.until(Watch::For::reading);
    if (PQconsumeInput(pg()) == 0) co_return pg_failure(pg());
  }
  co_return PgResult(PQgetResult(pg()));
}

Task<Result<Rows>> PgClient::collect(int sent, std::size_t cursor_columns) {
  answer_ = {};
  if (sent == 0) co_return pg_failure(pg());
  PQsetSingleRowMode(pg());  // so that the limit on a result's size holds before it is all here
  while (PQflush(pg()) == 1) co_await watch_.until(Watch::For::writing);

  std::optional<Error> error;
  std::optional<PgRowReader> reader;
  bool has_completed = false;  // the statement whose rows the reader has
  while (true) {
    const Result<PgResult> next = co_await next_result();
    if (!next) co_return Failure(error.value_or(next.error()));  // the server may have said why
    PGresult* result = next->get();
    if (result == nullptr) break;
    if (has_completed) reader.reset();
    has_completed = false;

    const ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH)
      co_return fail("COPY from or to the client is not supported");
    if (status == PGRES_SINGLE_TUPLE) {
      if (!reader) reader.emplace(types_, result, cursor_columns);
      const Result<> added = error ? Result<>() : reader->add(result);
      if (!added) co_return Failure(added.error());
    } else if (status == PGRES_FATAL_ERROR) {
      if (!error) error = note_error(result);
    } else {
      note_completion(result);
      has_completed = true;
    }
  }
  if (error) co_return Failure(std::move(*error));
  if (!reader) co_return Rows();
  if (!reader->unknown_types().empty()) CO_TRY(co_await learn_types(reader->unknown_types()));
  co_return reader->finish();
}

Error PgClient::note_error(const PGresult* result) {
  answer_.error_state = pg_error_field(result, PG_DIAG_SQLSTATE);
  answer_.is_stale = pg_error_field(result, PG_DIAG_SOURCE_FUNCTION) == "RevalidateCachedQuery" ||
                     answer_.error_state == "26000";
  return {.code = code_of(answer_.error_state),
          .message = message_of(result),
          .sql_state = answer_.error_state};
}

void PgClient::note_completion(PGresult* result) {
  const std::string_view tag = PQcmdStatus(result);
  answer_.has_begun |= tag == "BEGIN" || tag == "START TRANSACTION";
  answer_.has_prepared |= tag == "PREPARE";
  answer_.gives_rows = PQnfields(result) > 0;
  for (int i = 0; i < PQnparams(result); ++i)
    answer_.parameter_types.push_back(PQparamtype(result, i));
}

Task<Result<>> PgClient::learn_types(std::set<unsigned> oids) {
  Answer answer = std::move(answer_);
  types_.learn(CO_TRY(co_await execute(PgTypes::question_about(oids))).parse());
  answer_ = std::move(answer);
  co_return Result<>();
}

}  // namespace easel
