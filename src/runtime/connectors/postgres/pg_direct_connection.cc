#include <set>
#include <unordered_map>

#include "base/limits.h"
#include "runtime/connectors/postgres/pg_connection.h"

namespace easel {
namespace {

// A prepared statement keeps the types of its values, though its columns may have changed theirs.
bool has_type_mismatch(const PgClient::Answer& answer) {
  return answer.error_state == "42804" || answer.error_state == "42883";
}

// Keeps its statements prepared on the server.
class DirectConnection : public PgConnection {
 public:
  DirectConnection(EventLoop& loop, PgHandle handle, Settings settings)
      : PgConnection(loop, std::move(handle)), settings_(std::move(settings)) {}

  void reset() override {
    if (!may_have_state_) return;
    may_have_state_ = false;
    std::string sql = discard_state(settings_);
    if (has_users_statements_) {
      has_users_statements_ = false;
      prepared_.clear();
      sql += "DEALLOCATE ALL";
    }
    client().post(sql);
  }

 private:
  Task<Result<Rows>> send(const Statement& statement) override {
    may_have_state_ |= statement.may_change_session();
    has_savepoint_ = false;
    const bool is_autocommit = !is_in_transaction();
    if (is_autocommit) used_in_transaction_.clear();

    const std::uint64_t prepared_before = last_number_;
    Result<Rows> rows = co_await send_once(statement);
    has_users_statements_ |= client().last_answer().has_prepared;
    const PgClient::Answer& answer = client().last_answer();
    const bool is_stale =
        answer.is_stale || (last_number_ == prepared_before && has_type_mismatch(answer));
    // SQL that goes as text is not sent again, since the first of its statements may have been
    // committed.
    if (rows || !is_stale || goes_as_text(statement)) co_return rows;
    forget_statements();
    if (has_savepoint_) std::ignore = co_await client().execute("ROLLBACK TO easel_stale");
    if (is_autocommit || has_savepoint_) rows = co_await send_once(statement);
    co_return rows;
  }

  Task<Result<Rows>> send_once(const Statement& statement) {
    if (goes_as_text(statement)) co_return co_await client().execute(statement.sql);
    const std::string key = cache_key(statement);
    if (!prepared_.contains(key)) CO_TRY(co_await prepare(statement, key));
    const PgPrepared& prepared = prepared_.at(key);

    // If the statement's columns have changed, the error would end the transaction, so its first
    // use gets a savepoint. After that, the transaction's locks keep the columns as they are.
    if (is_in_transaction() && prepared.gives_rows &&
        used_in_transaction_.insert(prepared.name).second) {
      CO_TRY(co_await client().execute("SAVEPOINT easel_stale"));
      has_savepoint_ = true;
    }
    co_return co_await client().execute(statement, prepared);
  }

  Task<Result<>> prepare(const Statement& statement, std::string key) {
    if (prepared_.size() >= limits::prepared_statements_max) forget_statements();
    if (should_deallocate_) {
      should_deallocate_ = false;
      CO_TRY(co_await client().execute("DEALLOCATE ALL"));
    }
    std::string name = fmt::format("easel_{}", ++last_number_);
    PgPrepared prepared = CO_TRY(co_await client().prepare(statement, std::move(name)));
    prepared_[std::move(key)] = std::move(prepared);
    co_return Result<>();
  }

  // The server drops them at the next moment that it can.
  void forget_statements() {
    prepared_.clear();
    should_deallocate_ = true;
  }

  Settings settings_;
  std::unordered_map<std::string, PgPrepared> prepared_;
  std::set<std::string> used_in_transaction_;  // names of prepared statements
  std::uint64_t last_number_ = 0;
  bool has_savepoint_ = false;  // just before the running statement
  bool should_deallocate_ = false;
  bool may_have_state_ = false;
  bool has_users_statements_ = false;  // from a PREPARE
};

}  // namespace

std::unique_ptr<PgConnection> make_direct_connection(EventLoop& loop, PgHandle handle,
                                                     PgConnection::Settings settings) {
  return std::make_unique<DirectConnection>(loop, std::move(handle), std::move(settings));
}

}  // namespace easel
