#include "connectors/postgres/pg_connection.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <set>
#include <unordered_map>

#include "base/files.h"
#include "base/limits.h"
#include "base/sockets.h"
#include "base/text.h"
#include "connectors/postgres/pg_values.h"
#include "net/helper_thread.h"

namespace easel {
namespace {

using PgHandle = std::shared_ptr<PGconn>;
using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

std::string on_one_line(std::string_view message) {
  return replace_all(replace_all(trim(message), "\n\t", " "), "\n", " ");
}

std::string_view field_of(const PGresult* result, char field) {
  const char* text = PQresultErrorField(result, field);
  return text == nullptr ? "" : text;
}

Error read_error(const PGresult* result) {
  const std::string_view state = field_of(result, PG_DIAG_SQLSTATE);
  std::string message(field_of(result, PG_DIAG_MESSAGE_PRIMARY));
  if (message.empty()) message = on_one_line(PQresultErrorMessage(result));
  for (const char field : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (!field_of(result, field).empty())
      message += fmt::format(" ({})", on_one_line(field_of(result, field)));
  }
  // A serialization failure, a deadlock, or a lock that was not given in time.
  const bool is_contended = state == "40001" || state == "40P01" || state == "55P03";
  return {is_contended ? ErrorCode::contended : ErrorCode::failed, std::move(message)};
}

// It blocks, above all in looking up the host's name.
Result<PgHandle> open_connection(const PgOptions& options) {
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : options) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  PgHandle handle(PQconnectdbParams(keywords.data(), values.data(), 0), PQfinish);
  PQsetNoticeReceiver(handle.get(), [](void*, const PGresult*) {}, nullptr);
  // The forms that pg_values.cc reads.
  const char* setup =
      "SET DateStyle = ISO; SET bytea_output = hex; SET extra_float_digits = 3; "
      "SET standard_conforming_strings = on";
  if (PQstatus(handle.get()) != CONNECTION_OK ||
      PQresultStatus(PgResult(PQexec(handle.get(), setup), PQclear).get()) != PGRES_COMMAND_OK) {
    return fail("{}", on_one_line(PQerrorMessage(handle.get())));
  }
  PQsetnonblocking(handle.get(), 1);
  return handle;
}

class PgConnection : public SqlConnection {
 public:
  // libpq closes its socket as soon as it breaks, so the loop watches a copy.
  PgConnection(EventLoop& loop, PgHandle handle)
      : loop_(loop),
        handle_(std::move(handle)),
        socket_(dup(PQsocket(pg()))),
        watch_(loop, socket_.get()) {}

  ~PgConnection() override {
    // The server would not notice the closed socket before the query has ended.
    if (!is_running_) return;
    const std::shared_ptr<PGcancel> request(PQgetCancel(pg()), PQfreeCancel);
    HelperThread(loop_).post([request] {
      std::array<char, 256> ignored{};
      if (request) PQcancel(request.get(), ignored.data(), ignored.size());
    });
  }

  Task<Result<Rows>> run(Statement statement) override {
    const bool is_alone = !is_in_transaction_;
    is_running_ = true;
    is_stale_ = false;
    has_savepoint_ = false;
    if (is_alone) used_in_transaction_.clear();
    Result<Rows> rows = co_await send(statement);
    if (!rows && is_stale_) {
      forget_statements();
      if (has_savepoint_) std::ignore = co_await send_unprepared("ROLLBACK TO easel_stale");
      if (is_alone || has_savepoint_) rows = co_await send(statement);
    }
    const PGTransactionStatusType status = PQtransactionStatus(pg());
    is_running_ = status == PQTRANS_ACTIVE || status == PQTRANS_UNKNOWN;
    if (!is_running_) is_in_transaction_ = status != PQTRANS_IDLE;
    co_return rows;
  }

  bool is_spoilt() const override { return is_running_; }
  bool is_in_transaction() const override { return is_in_transaction_; }
  bool is_alive() const override { return is_quiet(socket_.get()); }

 private:
  struct Prepared {
    std::string name;
    std::vector<unsigned> types;
    bool gives_rows = false;
  };

  PGconn* pg() const { return handle_.get(); }
  Failure lost() const { return fail("{}", on_one_line(PQerrorMessage(pg()))); }

  // The server drops them at the next moment that it can.
  void forget_statements() {
    prepared_.clear();
    should_deallocate_ = true;
  }

  // It is sent at once, so `sql` need not outlive the call.
  Task<Result<Rows>> send_unprepared(const char* sql) { return collect(PQsendQuery(pg(), sql), 0); }

  Task<Result<Rows>> send(const Statement& statement) {
    const std::string_view sql = trim(statement.sql);
    const bool may_be_several = statement.is_handwritten && sql.find(';') < sql.size() - 1;
    const bool is_control = sql.starts_with("BEGIN") || sql == "COMMIT" || sql == "ROLLBACK";
    if (statement.values.empty() && (may_be_several || is_control))
      co_return co_await send_unprepared(statement.sql.c_str());

    const Prepared prepared = CO_TRY(co_await prepare(statement));
    const std::size_t count = prepared.types.size();
    if (count != statement.values.size())
      co_return fail("the SQL takes {}, but it was given {}", count_of(count, "value"),
                     statement.values.size());
    std::vector<std::string> texts(count);
    std::vector<const char*> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (statement.values[i].is_null()) continue;
      texts[i] = CO_TRY(encode_pg_value(prepared.types[i], statement.values[i]));
      values[i] = texts[i].c_str();
    }
    // Its columns may have changed, and that error would end the transaction. After its first use
    // the transaction's locks keep them as they are.
    if (is_in_transaction_ && prepared.gives_rows &&
        used_in_transaction_.insert(prepared.name).second) {
      CO_TRY(co_await send_unprepared("SAVEPOINT easel_stale"));
      has_savepoint_ = true;
    }
    const int sent = PQsendQueryPrepared(pg(), prepared.name.c_str(), static_cast<int>(count),
                                         values.data(), nullptr, nullptr, 0);
    co_return co_await collect(sent, statement.cursor_columns);
  }

  Task<Result<Prepared>> prepare(const Statement& statement) {
    const std::vector<unsigned> stated = stated_pg_types(statement);
    const std::string key = statement.is_handwritten
                                ? fmt::format("{} {}", fmt::join(stated, ","), statement.sql)
                                : statement.sql;
    if (const auto known = prepared_.find(key); known != prepared_.end()) co_return known->second;

    if (prepared_.size() >= limits::prepared_statements_max) forget_statements();
    if (std::exchange(should_deallocate_, false))
      CO_TRY(co_await send_unprepared("DEALLOCATE ALL"));
    Prepared prepared{fmt::format("easel_{}", ++last_number_)};
    const int stated_count =
        std::ranges::count(stated, 0U) == std::ssize(stated) ? 0 : static_cast<int>(stated.size());
    CO_TRY(co_await collect(PQsendPrepare(pg(), prepared.name.c_str(), statement.sql.c_str(),
                                          stated_count, stated.data()),
                            0));
    CO_TRY(co_await collect(PQsendDescribePrepared(pg(), prepared.name.c_str()), 0));
    prepared.types = std::move(described_types_);
    prepared.gives_rows = described_columns_ > 0;
    co_return prepared_[key] = std::move(prepared);
  }

  Task<Result<PgResult>> next_result() {
    while (PQisBusy(pg()) != 0) {
      co_await watch_.until(Watch::For::reading);
      if (PQconsumeInput(pg()) == 0) co_return lost();
    }
    co_return PgResult(PQgetResult(pg()), PQclear);
  }

  // Reads the whole answer to what was just sent. Of several statements, the last gives the rows.
  Task<Result<Rows>> collect(int sent, std::size_t cursor_columns) {
    if (sent == 0) co_return lost();
    PQsetSingleRowMode(pg());  // so that the limit on a result's size holds before it is all here
    while (PQflush(pg()) == 1) co_await watch_.until(Watch::For::writing);

    Result<Rows> rows;
    std::optional<RowWriter> writer;
    while (true) {
      Result<PgResult> next = co_await next_result();
      if (!next)
        co_return Failure(rows ? next.error() : rows.error());  // the server may have said why
      const PGresult* result = next->get();
      if (result == nullptr) co_return rows;

      const ExecStatusType status = PQresultStatus(result);
      if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH)
        co_return fail("COPY from or to the client is not supported");
      if (status == PGRES_SINGLE_TUPLE) {
        CO_TRY(add_row(result, cursor_columns, writer));
      } else if (status == PGRES_FATAL_ERROR && rows) {
        rows = Failure(read_error(result));
        // Its tables have changed, or something has dropped it.
        is_stale_ = field_of(result, PG_DIAG_SOURCE_FUNCTION) == "RevalidateCachedQuery" ||
                    field_of(result, PG_DIAG_SQLSTATE) == "26000";
      } else if (rows) {
        rows = writer ? std::exchange(writer, std::nullopt)->take() : Rows();
        described_columns_ = PQnfields(result);
        described_types_.resize(PQnparams(result));
        for (int i = 0; i < PQnparams(result); ++i) described_types_[i] = PQparamtype(result, i);
      }
    }
  }

  static Result<> add_row(const PGresult* result, std::size_t cursor_columns,
                          std::optional<RowWriter>& writer) {
    if (!writer) {
      std::vector<std::string> names;
      names.reserve(PQnfields(result));
      for (int i = 0; i < PQnfields(result); ++i) names.emplace_back(PQfname(result, i));
      writer.emplace(std::move(names), cursor_columns);
    }
    return writer->add_row([&](std::size_t index, std::string& json) {
      const auto column = static_cast<int>(index);
      if (PQgetisnull(result, 0, column) == 0)
        return append_pg_value(PQftype(result, column), PQgetvalue(result, 0, column), json);
      json += "null";
      return false;
    });
  }

  EventLoop& loop_;
  PgHandle handle_;
  Descriptor socket_;
  Watch watch_;
  std::unordered_map<std::string, Prepared> prepared_;
  std::set<std::string> used_in_transaction_;  // names of prepared statements
  std::vector<unsigned> described_types_;
  int described_columns_ = 0;
  std::uint64_t last_number_ = 0;
  bool is_running_ = false;
  bool is_in_transaction_ = false;
  bool is_stale_ = false;
  bool has_savepoint_ = false;  // just before the running statement
  bool should_deallocate_ = false;
};

}  // namespace

Task<Result<std::unique_ptr<SqlConnection>>> connect_to_postgres(EventLoop& loop,
                                                                 PgOptions options) {
  HelperThread thread(loop);
  PgHandle handle = CO_TRY(co_await thread.run<PgHandle>(
      [options](HelperThread::Abandoned) { return open_connection(options); }));
  co_return std::make_unique<PgConnection>(loop, std::move(handle));
}

}  // namespace easel
