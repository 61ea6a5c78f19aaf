#include "runtime/connectors/sql/commits.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/vault.h"
#include "base/zstd.h"

namespace easel {
namespace {

using State = CommitStatus::State;

// The statistics are reset by a crash and not by a clean restart, and a standby has its own.
constexpr const char* server_stamp =
    "extract(epoch FROM pg_catalog.pg_stat_get_bgwriter_stat_reset_time())::text";

Task<Result<Json>> first_row(SqlSession& session, Statement statement) {
  const Json rows = CO_TRY(co_await session.run(std::move(statement))).parse();
  co_return rows.empty() ? Json() : rows.front();
}

Statement create_commit_table() {
  return {
      fmt::format("CREATE TABLE IF NOT EXISTS {} (number INTEGER PRIMARY KEY, id TEXT NOT NULL, "
                  "answer TEXT NOT NULL)",
                  commit_table)};
}

Task<Result<CommitStatus>> find_commit_row(SqlSession& session, const CommitMark& mark) {
  // The write lock waits for a commit that is still under way.
  CO_TRY(co_await session.begin(""));
  CO_TRY(co_await session.run(create_commit_table()));
  Statement lookup{fmt::format("SELECT answer FROM {} WHERE id = $1", commit_table),
                   {Datum::of_text(mark.id)}};
  const Json row = CO_TRY(co_await first_row(session, std::move(lookup)));
  co_await session.roll_back();
  if (row.is_null()) co_return CommitStatus{State::not_committed};
  // A call that was made again after a crash has another key, and only its last try can have a row.
  const std::string answer = CO_TRY(Vault(mark.key).open(text_member(row, "answer"), mark.id));
  co_return CommitStatus{State::committed, decompress_zstd(answer)};
}

Task<Result<CommitStatus>> find_transaction(SqlSession& session, const CommitMark& mark) {
  const Statement question{
      fmt::format("SELECT pg_catalog.txid_status($1) AS status, {} AS server", server_stamp),
      {{Datum::Type::integer, mark.id}}};
  const Instant deadline = Clock::now() + limits::commit_check_wait_max;
  while (Clock::now() < deadline) {
    const Result<Json> row = co_await first_row(session, question);
    const bool is_in_the_future = !row && row.error().sql_state == "22023";
    if (is_in_the_future) co_return CommitStatus{State::not_committed};

    const std::string status = text_member(CO_TRY(row), "status");
    if (status == "aborted") co_return CommitStatus{State::not_committed};
    if (status != "in progress") {
      // After a crash, PostgreSQL may have given the number to another transaction.
      const bool is_ours = status == "committed" && text_member(*row, "server") == mark.server;
      co_return CommitStatus{is_ours ? State::committed : State::unknown, mark.answer};
    }
    co_await sleep(session.database().loop(), Milliseconds(50));
  }
  co_return fail("the transaction is still in progress (commit_check_wait_max)");
}

}  // namespace

Task<Result<bool>> can_mark_commits(SqlSession& session) {
  if (!session.dialect().tracks_transactions()) co_return true;
  const auto tracking = session.database().commit_tracking();
  if (!tracking->is_supported) {
    Statement question{
        "SELECT count(DISTINCT proname) = 3 AS has_all FROM pg_catalog.pg_proc WHERE proname IN "
        "('txid_status', 'txid_current_if_assigned', 'pg_stat_get_bgwriter_stat_reset_time')"};
    tracking->is_supported =
        flag_member(CO_TRY(co_await first_row(session, std::move(question))), "has_all");
  }
  co_return *tracking->is_supported;
}

Task<Result<std::optional<CommitMark>>> mark_of_transaction(SqlSession& session, bool is_needed) {
  Statement question{fmt::format("SELECT pg_catalog.{}()::text AS id, {} AS server",
                                 is_needed ? "txid_current" : "txid_current_if_assigned",
                                 server_stamp)};
  const Json row = CO_TRY(co_await first_row(session, std::move(question)));
  if (row.at("id").is_null()) co_return std::nullopt;
  co_return CommitMark{.id = text_member(row, "id"), .server = text_member(row, "server")};
}

CommitRow::CommitRow(const SqlDatabase& database, CommitMark mark)
    : tracking_(database.commit_tracking()),
      mark_(std::move(mark)),
      has_table_(tracking_->has_table) {
  if (tracking_->free_rows.empty()) return;
  number_ = tracking_->free_rows.back();
  tracking_->free_rows.pop_back();
}

Statements CommitRow::statements(const std::string& answer) const {
  Statements statements;
  if (!has_table_) statements.push_back(create_commit_table());
  statements.push_back(
      {fmt::format("INSERT OR REPLACE INTO {} VALUES ($1, $2, $3) RETURNING number", commit_table),
       {number_ ? Datum::of_integer(*number_) : Datum(), Datum::of_text(mark_.id),
        Datum::of_text(Vault(mark_.key).seal(compress_zstd(answer), mark_.id))}});
  return statements;
}

std::function<void()> CommitRow::after_commit(const Rows& written) const {
  tracking_->has_table = true;
  return [tracking = tracking_, number = integer_member(written.parse().at(0), "number")] {
    tracking->free_rows.push_back(number);
  };
}

void CommitRow::after_rollback() const {
  // The failure may have been that a user has dropped the table.
  tracking_->has_table = false;
  if (number_) tracking_->free_rows.push_back(*number_);
}

Task<Result<CommitStatus>> find_commit(SqlDatabase& database, CommitMark mark) {
  const bool has_transaction_number = !mark.server.empty();
  if (has_transaction_number != database.dialect().tracks_transactions()) co_return CommitStatus();
  SqlSession session(database);
  co_return co_await (has_transaction_number ? find_transaction : find_commit_row)(session, mark);
}

}  // namespace easel
