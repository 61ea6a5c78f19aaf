#include "runtime/connectors/sql/session.h"

#include "base/limits.h"

namespace easel {
namespace {

TableInfo read_table(const Json& columns) {
  TableInfo table;
  std::map<int, std::string> key;
  for (const Json& column : columns) {
    table.columns.push_back({text_member(column, "name"), text_member(column, "type"),
                             is_true_cell(column.at("nullable")), text_member(column, "base"),
                             text_member(column, "category")});
    if (const int place = column.value("key", 0); place > 0) key[place] = table.columns.back().name;
  }
  for (auto& [place, name] : key) table.primary_key.push_back(std::move(name));
  return table;
}

// The C libraries would read the statement only up to a NUL.
Result<> check_text(const Statement& statement) {
  return statement.sql.contains('\0') ? fail("a name or the SQL holds a NUL character")
                                      : Result<>();
}

Task<Result<Rows>> holding(Semaphore::Permit permit, Task<Result<Rows>> work) {
  const Semaphore::Permit held = std::move(permit);
  co_return co_await work;
}

}  // namespace

struct SqlSession::Running {
  Running(EventLoop& loop, Task<Result<Rows>> work)
      : ended(loop), started(std::move(work), ended) {}

  Event ended;
  Started<Result<Rows>> started;
};

Task<Result<Rows>> SqlSession::run(Statement statement) {
  return with_lock(run_one(std::move(statement)));
}

Task<Result<Rows>> SqlSession::with_lock(Task<Result<Rows>> work) {
  Semaphore::Permit permit = co_await lock_.acquire();
  if (!has_begun_) co_return co_await work;
  const auto running =
      std::make_shared<Running>(database_.loop_, holding(std::move(permit), std::move(work)));
  running_ = running;
  co_await running->ended;
  co_return running->started.take().value();
}

Task<Result<Rows>> SqlSession::run_one(Statement statement) {
  if (first_failure_) {
    Failure failure = fail(first_failure_->code, "the transaction has already failed: {}",
                           first_failure_->message);
    failure.error().sql_state = first_failure_->sql_state;
    co_return failure;
  }
  // The cached tables are dropped after a user's SQL, which may change a table, and after a
  // failure, which may come of such a change.
  const bool is_handwritten = statement.is_handwritten;
  Result<Rows> rows = co_await within(database_.loop_, database_.query_timeout_, "the query",
                                      run_locked(std::move(statement)));
  if (!rows || (is_handwritten && rows->objects.empty())) database_.tables_.clear();
  if (is_handwritten) {
    has_run_own_sql_ = true;
    own_tables_.clear();
  }
  has_had_a_transaction_ = has_had_a_transaction_ || is_in_transaction();
  if (rows) co_return rows;

  if (has_begun_) first_failure_ = rows.error();
  // Closing the connection is what stops a query that timed out.
  if (lease_ && (*lease_)->is_busy_or_broken()) {
    if (is_in_transaction()) first_failure_ = rows.error();
    lease_.reset();
  }
  co_return rows;
}

Task<Result<Rows>> SqlSession::run_locked(Statement statement) {
  CO_TRY(check_text(statement));
  if (lease_ && (*lease_)->is_busy_or_broken())
    co_return fail("an earlier query on this connection was cancelled");
  if (!lease_) lease_.emplace(CO_TRY(co_await database_.pool_.acquire()));
  co_return co_await (*lease_)->run(std::move(statement));
}

Task<Result<Rows>> SqlSession::run_each(std::vector<Statement> statements) {
  Rows all;
  for (Statement& statement : statements)
    all.append(CO_TRY(co_await run_one(std::move(statement))));
  co_return all;
}

Task<Result<Rows>> SqlSession::run_together(std::vector<Statement> statements) {
  const bool needs_transaction = statements.size() > 1 && !has_begun_;
  if (needs_transaction) CO_TRY(co_await begin(""));
  Rows all = CO_TRY(co_await with_lock(run_each(std::move(statements))));
  if (needs_transaction) CO_TRY(co_await commit());
  co_return all;
}

Task<Result<Rows>> SqlSession::write_in_group(std::shared_ptr<GroupedWrite> write) {
  for (const Statement& statement : write->statements) CO_TRY(check_text(statement));
  lease_.reset();  // the group may need this very connection
  Result<Rows> rows = co_await within(database_.loop_, database_.query_timeout_, "the query",
                                      database_.write_in_group(write));
  if (rows) co_return rows;
  database_.tables_.clear();
  if (!write->may_be_committed) rows.error().may_have_happened = false;
  co_return rows;
}

Task<Result<std::shared_ptr<const TableInfo>>> SqlSession::table(std::string name) {
  auto& known = has_run_own_sql_ ? own_tables_ : database_.tables_;
  if (const auto found = known.find(name);
      found != known.end() && Clock::now() < found->second.read_at + limits::table_cache_age_max) {
    co_return found->second.info;
  }
  auto info = std::make_shared<const TableInfo>(
      read_table(CO_TRY(co_await run(dialect().list_columns(name))).parse()));
  if (known.size() >= limits::tables_cached_max) known.clear();
  if (!info->columns.empty()) known[name] = {info, Clock::now()};
  co_return info;
}

Task<Result<>> SqlSession::begin(std::string isolation) {
  has_begun_ = true;
  Statement statement{dialect().begin(isolation)};
  CO_TRY(co_await run(std::move(statement)));
  co_return Result<>();
}

Task<Result<>> SqlSession::commit() {
  Statement statement{"COMMIT"};
  CO_TRY(co_await run(std::move(statement)));
  has_begun_ = false;
  co_return Result<>();
}

Task<> SqlSession::end_transaction() {
  running_.reset();  // stops a statement that nobody waits for
  const Semaphore::Permit permit = co_await lock_.acquire();
  if (is_in_transaction()) {
    Statement statement{"ROLLBACK"};
    std::ignore = co_await within(database_.loop_, database_.query_timeout_, "the rollback",
                                  run_locked(std::move(statement)));
  }
  if (lease_ && !(*lease_)->is_clean()) lease_.reset();
}

Task<> SqlSession::roll_back() {
  co_await end_transaction();
  lease_.reset();
  if (!first_failure_) first_failure_ = {.message = "it was rolled back"};
}

Task<> SqlSession::roll_back_and_go_on() {
  co_await end_transaction();
  has_begun_ = false;
  first_failure_.reset();
}

Task<> SqlSession::settle() { co_await lock_.acquire(); }

}  // namespace easel
