#pragma once

#include <functional>

#include "base/members.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// Commits of which the database can say afterwards whether they happened. PostgreSQL is asked for
// its transaction's status. In SQLite the transaction also writes a row of this table.
inline constexpr std::string_view commit_table = "easel_commits";

// What to keep before the commit. Journals store it.
struct CommitMark {
  std::string connection;  // the integration
  std::string id;
  std::string server;  // changes when PostgreSQL crashes or fails over
  std::string answer;  // what the transaction gave, unless the database keeps that
  // The database keeps it sealed with this, since it may hold rows that have been deleted.
  std::string key;

  EASEL_MEMBERS(connection, id, server, answer, key)
};

struct CommitStatus {
  enum class State { committed, not_committed, unknown };

  State state = State::unknown;
  std::string answer;
};

// False for a server that speaks PostgreSQL's protocol and lacks its functions. The session must
// not be in a transaction.
Task<Result<bool>> can_mark_commits(SqlSession& session);

// For PostgreSQL. Nothing if the open transaction has not written, unless `is_needed`.
Task<Result<std::optional<CommitMark>>> mark_of_transaction(SqlSession& session, bool is_needed);

// For SQLite: the row that one transaction writes. Rows are used again, so the table holds about as
// many as there are writes at one time.
class CommitRow {
 public:
  CommitRow(const SqlDatabase& database, CommitMark mark);

  // Any thread may call this.
  Statements statements(const std::string& answer) const;
  // `written` is what those have returned. It gives what to call once the row is no longer needed.
  std::function<void()> after_commit(const Rows& written) const;
  void after_rollback() const;

 private:
  std::shared_ptr<SqlDatabase::CommitTracking> tracking_;
  CommitMark mark_;
  bool has_table_;
  std::optional<std::int64_t> number_;
};

// It waits for a transaction that is still in progress. It fails if the database cannot be asked.
Task<Result<CommitStatus>> find_commit(SqlDatabase& database, CommitMark mark);

}  // namespace easel
