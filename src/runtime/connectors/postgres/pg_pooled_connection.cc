#include <re2/re2.h>

#include <unordered_map>

#include "base/limits.h"
#include "runtime/connectors/postgres/pg_connection.h"

namespace easel {
namespace {

bool begins_transaction(const Statement& statement) {
  static const RE2 begin(R"((?i)^\s*(begin|start\s+transaction)\b)");
  return RE2::PartialMatch(statement.sql, begin);
}

// Without comments, quoted text and the bodies of functions. Empty if it cannot end a transaction.
std::string bare_words(const Statement& statement) {
  static const RE2 ending(R"((?i)\b(commit|rollback|abort|end)\b)");
  static const RE2 inert(R"((?s)\$\w*\$.*\$\w*\$|'[^']*'|--[^\n]*|/\*.*?\*/)");
  if (!statement.values.empty() || !RE2::PartialMatch(statement.sql, ending)) return "";
  std::string words = statement.sql;
  RE2::GlobalReplace(&words, inert, " ");
  return words;
}

// An END after other statements may close a function's body instead.
bool ends_transaction(const std::string& words) {
  static const RE2 end(
      R"((?i)(^\s*end|(^|;)\s*(commit|rollback|abort))(\s+(work|transaction))?[\s;]*$)");
  return RE2::PartialMatch(words, end);
}

// True if the SQL sets session state after a COMMIT or a ROLLBACK. The pooler would take the
// session back before anything could clear that.
bool leaves_state_after_its_end(const std::string& words) {
  static const RE2 end(R"((?i)(^|;)\s*(commit|rollback|abort)(\s+(work|transaction))?\s*;)");
  static const RE2 state(
      R"((?i)(^|;)\s*(set|listen|prepare|declare)\b|\b(temp|temporary|set_config|pg_(try_)?advisory_lock)\b)");
  return RE2::PartialMatch(words, end) && RE2::PartialMatch(words, state);
}

// True if the statement cannot run in a transaction, such as VACUUM, CREATE INDEX CONCURRENTLY or a
// procedure that commits.
bool refused_the_transaction(const PgClient::Answer& answer) {
  return answer.error_state == "25001" || answer.error_state == "2D000";
}

// A pooler lends a session until the server reports that no transaction is open, and then gives it
// to any other client. So no statement has a name, whatever takes several requests runs in a
// transaction, and the request that ends the transaction also clears what users' SQL has left.
class PooledConnection : public PgConnection {
 public:
  PooledConnection(EventLoop& loop, PgHandle handle, Settings tracked, Settings local)
      : PgConnection(loop, std::move(handle)),
        tracked_(std::move(tracked)),
        local_(std::move(local)) {}

  void reset() override {}

 private:
  struct Described {
    PgPrepared prepared;
    Instant expires_at;
  };

  Task<Result<Rows>> send(const Statement& statement) override {
    may_have_state_ |= statement.may_change_session();
    if (is_in_transaction()) return send_as_it_is(statement);
    if (begins_transaction(statement)) return begin_with(statement);
    const bool takes_one_request = !may_have_state_ && local_.empty() && find(statement) != nullptr;
    return takes_one_request ? send_as_it_is(statement) : send_in_transaction(statement);
  }

  Task<Result<Rows>> begin_with(const Statement& statement) {
    // A user's BEGIN may be followed, in the same text, by statements that need the settings. So
    // those are made first.
    if (statement.is_handwritten && !local_.empty())
      CO_TRY(co_await client().execute("BEGIN; " + local_));
    if (statement.is_handwritten) co_return co_await send_as_it_is(statement);
    co_return co_await client().execute(statement.sql + "; " + local_);
  }

  Task<Result<Rows>> send_in_transaction(const Statement& statement) {
    CO_TRY(co_await client().execute("BEGIN; " + local_));
    Result<Rows> rows = co_await send_as_it_is(statement);
    const bool was_refused = refused_the_transaction(client().last_answer());
    const bool is_users_now = client().last_answer().has_begun && client().is_in_transaction();
    if (client().is_busy() || is_users_now) co_return rows;

    const Result<Rows> ended = co_await end_with(rows ? "COMMIT" : "ROLLBACK");
    if (!ended) co_return rows ? ended : rows;
    if (!was_refused || find(statement) == nullptr) co_return rows;
    if (local_.contains("search_path")) {
      co_return fail(
          "this statement cannot run in a transaction, and a pooler keeps the URL's schema only "
          "inside one. Connect directly, or use ALTER ROLE ... SET search_path in place of "
          "schema.");
    }
    co_return co_await send_as_it_is(statement);
  }

  Task<Result<Rows>> send_as_it_is(const Statement& statement) {
    const std::string words = bare_words(statement);
    if (!words.empty() && ends_transaction(words)) co_return co_await end_with(statement.sql);
    if (!words.empty() && leaves_state_after_its_end(words)) {
      co_return fail(
          "behind a pooler, SQL that changes its session must not go on after its COMMIT. Send "
          "the rest by itself.");
    }
    const bool is_text =
        goes_as_text(statement) || (begins_transaction(statement) && statement.values.empty());
    Result<Rows> rows =
        co_await (is_text ? client().execute(statement.sql) : send_unnamed(statement));
    has_users_statements_ |= client().last_answer().has_prepared;
    co_return rows;
  }

  Task<Result<Rows>> send_unnamed(const Statement& statement) {
    // Between two requests, only a transaction keeps the unnamed statement.
    if (client().is_in_transaction() && find(statement) == nullptr)
      CO_TRY(co_await describe(statement));
    const auto described = described_.find(cache_key(statement));
    if (described == described_.end()) co_return fail("SQL that has values must be one statement");
    co_return co_await client().execute(statement, described->second.prepared);
  }

  Task<Result<Rows>> end_with(std::string sql) {
    std::string clearing;
    if (may_have_state_) clearing = "\n; " + discard_state(tracked_);
    if (has_users_statements_) clearing += "\n; DEALLOCATE ALL";
    may_have_state_ = false;
    has_users_statements_ = false;
    if (clearing.empty() || sql != "COMMIT") co_return co_await client().execute(sql + clearing);

    // A COMMIT that fails would give the session back uncleared, so deferred constraints are
    // checked first.
    Result<Rows> ended =
        co_await client().execute("SET CONSTRAINTS ALL IMMEDIATE; COMMIT" + clearing);
    if (!ended && !client().is_busy() && client().is_in_transaction())
      std::ignore = co_await client().execute("ROLLBACK" + clearing);
    co_return ended;
  }

  // The types of a statement's values change only with its tables, so they are cached for as long
  // as a table's description is.
  const PgPrepared* find(const Statement& statement) const {
    const auto found = described_.find(cache_key(statement));
    const bool is_fresh = found != described_.end() && Clock::now() < found->second.expires_at;
    return is_fresh ? &found->second.prepared : nullptr;
  }

  Task<Result<>> describe(const Statement& statement) {
    PgPrepared prepared = CO_TRY(co_await client().prepare(statement, ""));
    if (described_.size() >= limits::prepared_statements_max) described_.clear();
    described_[cache_key(statement)] = {std::move(prepared),
                                        Clock::now() + limits::table_cache_age_max};
    co_return Result<>();
  }

  Settings tracked_;
  Settings local_;
  std::unordered_map<std::string, Described> described_;
  bool may_have_state_ = false;
  bool has_users_statements_ = false;  // from a PREPARE
};

}  // namespace

std::unique_ptr<PgConnection> make_pooled_connection(EventLoop& loop, PgHandle handle,
                                                     PgConnection::Settings tracked,
                                                     PgConnection::Settings local) {
  return std::make_unique<PooledConnection>(loop, std::move(handle), std::move(tracked),
                                            std::move(local));
}

}  // namespace easel
