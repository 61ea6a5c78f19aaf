#include "runtime/blocks/db/own_sql.h"

#include <re2/re2.h>

#include "runtime/connectors/sql/commits.h"
#include "runtime/connectors/sql/describe.h"
#include "runtime/engine/journal.h"

namespace easel {
namespace {

// What the SQL does to a transaction. Whether it writes is for the database to say.
struct Control {
  explicit Control(const std::string& sql) {
    static const RE2 inert(R"((?s)\$\w*\$.*\$\w*\$|'[^']*'|--[^\n]*|/\*.*?\*/)");
    static const RE2 beginning(R"((?i)(^|;)\s*(begin|start\s+transaction)\b)");
    static const RE2 committing(R"((?i)(^\s*end|(^|;)\s*commit)(\s+(work|transaction))?\s*(;|$))");
    static const RE2 undoing(R"((?i)(^|;)\s*(rollback|abort)(\s+(work|transaction))?\s*(;|$))");
    static const RE2 several(R"(;\s*\S)");
    static const RE2 setting(R"((?i)^\s*(set|reset)\s|^\s*select\s+set_config\s*\()");

    std::string words = sql;
    RE2::GlobalReplace(&words, inert, " ");
    begins = RE2::PartialMatch(words, beginning);
    commits = RE2::PartialMatch(words, committing);
    rolls_back = RE2::PartialMatch(words, undoing);
    is_one_statement = !RE2::PartialMatch(words, several);
    changes_session = is_one_statement && RE2::PartialMatch(words, setting);
  }

  bool ends() const { return commits || rolls_back; }

  bool begins;
  bool commits;
  bool rolls_back;
  bool is_one_statement;
  bool changes_session;
};

// PostgreSQL gives a transaction no number for these, though they have an effect.
bool writes_unnoticed(const std::string& sql) {
  static const RE2 words(R"((?i)\b(notify|pg_notify|nextval|setval)\b)");
  return RE2::PartialMatch(sql, words);
}

bool has_state(const Result<Rows>& rows, std::string_view state) {
  return !rows && rows.error().sql_state == state;
}

Task<> wait_for(std::shared_ptr<Event> event) { co_await *event; }

}  // namespace

Task<Result<Rows>> OwnSql::run(Statement statement) {
  Journal& journal = *access_.run->journal();
  const Control control(statement.sql);
  CallKind kind = CallKind::statement;
  if (!access_.transaction && control.begins && !control.ends()) {
    kind = CallKind::begin;
    access_.transaction = journal.next_call();
  } else if (has_open_transaction() && control.ends()) {
    kind = control.commits ? CallKind::commit : CallKind::rollback;
  }
  const SqlAccess access = access_;
  if (kind == CallKind::commit || kind == CallKind::rollback) access_.transaction.reset();
  const std::size_t settings_before = settings_.size();
  if (control.changes_session && !access.transaction) settings_.push_back(statement);

  // The event is set however this ends.
  const auto answered = std::make_shared<Event>(journal);
  unanswered_.spawn(wait_for(answered));
  const std::shared_ptr<void> setter(nullptr, [answered](void*) { answered->set(); });

  CallRequest call{.kind = kind,
                   .request = access.connection + ": " + describe(statement),
                   .transaction = access.transaction.value_or(0)};
  Work work = std::bind_front(&OwnSql::perform, shared_from_this(), access, kind,
                              std::move(statement), settings_before);
  co_return co_await from_answer<Rows>(journal.call(access.step, std::move(call), std::move(work)));
}

Task<Answer> OwnSql::perform(SqlAccess access, CallKind kind, Statement statement,
                             std::size_t settings_before, OpenCall& call) {
  const Semaphore::Permit permit = co_await order_.acquire();
  SqlSession& session = *access.session;
  for (; settings_made_ < settings_before; ++settings_made_)
    std::ignore = co_await session.run(settings_[settings_made_]);

  const Control control(statement.sql);
  if (kind == CallKind::begin) {
    const Result<bool> is_reachable = co_await can_mark_commits(session);
    if (!is_reachable) co_return to_answer(Result<Rows>(Failure(is_reachable.error())));
  } else if (access.transaction) {
    if (kind != CallKind::rollback) co_await require_transaction(access, call);
  } else if (control.changes_session) {
    ++settings_made_;
  } else if (control.begins || control.ends()) {
    co_return co_await perform_unmarked(std::move(statement), call);
  } else {
    co_return co_await perform_alone(access, std::move(statement), call);
  }

  if (kind != CallKind::commit) co_return to_answer(co_await session.run(std::move(statement)));
  if (!control.is_one_statement || !session.is_in_transaction())
    co_return co_await perform_unmarked(std::move(statement), call);
  co_return co_await commit_with_mark(access, call, to_answer(Result<Rows>()));
}

Task<Answer> OwnSql::perform_alone(const SqlAccess& access, Statement statement, OpenCall& call) {
  SqlSession& session = *access.session;
  const bool is_sqlite = !session.dialect().tracks_transactions();
  if (is_sqlite) {
    Statement reading = statement;
    reading.may_only_read = true;
    const Result<Rows> rows = co_await session.run(std::move(reading));
    if (!has_state(rows, sql_state::read_only)) co_return to_answer(rows);
  }

  const Answer answer = co_await write_with_mark(access, call, session.run(statement),
                                                 writes_unnoticed(statement.sql));
  if (answer.outcome != Outcome::failed) co_return answer;
  const auto failure = unpack<Result<Rows>>(answer.bytes);
  if (!has_state(failure, sql_state::refuses_a_transaction) &&
      !has_state(failure, sql_state::ends_the_transaction))
    co_return answer;
  co_return co_await perform_unmarked(std::move(statement), call);
}

Task<Answer> OwnSql::perform_unmarked(Statement statement, OpenCall& call) {
  co_await call.intend("");
  co_return to_answer(co_await access_.session->run(std::move(statement)));
}

}  // namespace easel
