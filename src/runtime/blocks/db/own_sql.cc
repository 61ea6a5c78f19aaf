#include "runtime/blocks/db/own_sql.h"

#include "runtime/connectors/sql/commits.h"
#include "runtime/connectors/sql/describe.h"
#include "runtime/engine/journal.h"

namespace easel {
namespace {

bool has_state(const Result<Rows>& rows, std::string_view state) {
  return !rows && rows.error().sql_state == state;
}

Task<> wait_for(std::shared_ptr<Event> event) { co_await *event; }

}  // namespace

// It also notes the transaction's start or end.
CallKind OwnSql::classify(const SqlControl& control) {
  // In SQLite, a savepoint outside a transaction begins one, and its release commits that.
  const bool saves = is_sqlite() && !control.new_savepoint.empty();
  if (!access_.transaction && ((control.begins && !control.ends()) || saves)) {
    access_.transaction = access_.run->journal()->next_call();
    opening_savepoint_ = control.new_savepoint;
    may_write_unnoticed_ = false;
    return CallKind::begin;
  }
  const bool releases =
      !opening_savepoint_.empty() && control.released_savepoint == opening_savepoint_;
  if (!has_open_transaction() || (!control.ends() && !releases)) return CallKind::statement;
  return control.commits || releases ? CallKind::commit : CallKind::rollback;
}

Task<Result<Rows>> OwnSql::run(Statement statement) {
  Journal& journal = *access_.run->journal();
  const SqlControl control(statement.sql);
  if (control.chains)
    co_return fail("a run cannot use AND CHAIN. End the transaction, and BEGIN the next.");
  const CallKind kind = classify(control);
  may_write_unnoticed_ = may_write_unnoticed_ || control.looks_like_a_write;
  CallRequest call{.kind = kind,
                   .request = access_.connection + ": " + describe(statement),
                   .transaction = access_.transaction.value_or(0)};
  Query query{access_, kind, control, statement, settings_.size(), may_write_unnoticed_};
  if (control.changes_session && !access_.transaction) settings_.push_back(std::move(statement));
  if (kind == CallKind::commit || kind == CallKind::rollback) access_.transaction.reset();

  // The event is set however this ends.
  const auto answered = std::make_shared<Event>(journal);
  unanswered_.spawn(wait_for(answered));
  const std::shared_ptr<void> setter(nullptr, [answered](void*) { answered->set(); });

  Work work = std::bind_front(&OwnSql::perform, shared_from_this(), std::move(query));
  Result<Rows> rows =
      co_await from_answer<Rows>(journal.call(access_.step, std::move(call), std::move(work)));
  if (rows && rows->last_write && !has_run_any_) last_write_ = *rows->last_write;
  co_return rows;
}

Task<Result<Rows>> OwnSql::execute(Statement statement) {
  if (is_sqlite() && !is_enclosed_) statement.last_write = last_write_;
  Result<Rows> rows = co_await access_.session->run(std::move(statement));
  has_run_any_ = true;
  if (rows && rows->last_write) last_write_ = *rows->last_write;
  co_return rows;
}

Task<Answer> OwnSql::perform(Query query, OpenCall& call) {
  const Semaphore::Permit permit = co_await order_.acquire();
  SqlSession& session = *access_.session;
  // One that fails now has failed the first time too, and the script was told.
  for (; settings_made_ < query.settings_before; ++settings_made_)
    std::ignore = co_await session.run(settings_[settings_made_]);

  if (query.access.transaction) co_return co_await perform_in_transaction(query, call);
  if (query.control.changes_session) {
    ++settings_made_;
    co_return to_answer(co_await execute(std::move(query.statement)));
  }
  if (query.control.begins || query.control.ends())
    co_return co_await perform_unmarked(query, query.control.goes_on_after_commit, call);
  co_return co_await perform_alone(query, call);
}

Task<Answer> OwnSql::perform_in_transaction(const Query& query, OpenCall& call) {
  SqlSession& session = *access_.session;
  if (query.kind == CallKind::begin) {
    const Result<bool> is_reachable = co_await can_mark_commits(session);
    if (!is_reachable) co_return to_answer(Result<Rows>(Failure(is_reachable.error())));
  } else if (query.kind != CallKind::rollback) {
    co_await require_transaction(query.access, call);
  }

  if (query.kind != CallKind::commit) co_return to_answer(co_await execute(query.statement));
  if (!query.control.is_one_statement || !session.is_in_transaction())
    co_return co_await perform_unmarked(query, query.control.goes_on_after_commit, call);
  co_return co_await commit_with_mark(query.access, call, to_answer(Result<Rows>()),
                                      query.may_write_unnoticed);
}

Task<Answer> OwnSql::perform_alone(const Query& query, OpenCall& call) {
  if (is_sqlite()) {
    Statement reading = query.statement;
    reading.may_only_read = true;
    const Result<Rows> rows = co_await execute(std::move(reading));
    if (!has_state(rows, sql_state::read_only)) co_return to_answer(rows);
  }

  const Answer answer = co_await write_with_mark(query.access, call, execute(query.statement),
                                                 query.control.looks_like_a_write);
  if (answer.outcome != Outcome::failed) co_return answer;
  const auto failure = unpack<Result<Rows>>(answer.bytes);
  const bool commits_itself = has_state(failure, sql_state::ends_the_transaction);
  if (!commits_itself && !has_state(failure, sql_state::refuses_a_transaction)) co_return answer;
  co_return co_await perform_unmarked(query, commits_itself, call);
}

Task<Answer> OwnSql::perform_unmarked(const Query& query, bool may_commit_a_part, OpenCall& call) {
  co_await call.intend("");
  Result<Rows> rows = co_await execute(query.statement);
  if (!rows && may_commit_a_part) rows.error().may_have_happened = true;
  co_return to_answer(rows);
}

}  // namespace easel
