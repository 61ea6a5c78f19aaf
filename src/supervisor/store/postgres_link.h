#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/sql/libpq.h"
#include "supervisor/store/database.h"

namespace easel {

// One connection to PostgreSQL, whose calls block for up to store_wait_max. Statements travel in a
// pipeline, so several cost one round trip. Faults are thrown; after a StoreOutage it is of no use.
class PostgresLink {
 public:
  // Any thread may call this.
  static Result<std::unique_ptr<PostgresLink>> open(const std::string& url);
  explicit PostgresLink(PgHandle connection) : connection_(std::move(connection)) {}

  // True if the statement gives rows. Its outcome comes with the next receive().
  bool send(const std::string& sql, std::span<const SqlValue> values = {});
  // Waits for all that has been sent, and gives the rows of the last.
  std::vector<Row> receive();
  void run_script(const std::string& sql);

  // False once the server has closed the connection. Call it only between transactions.
  bool is_alive() const;

 private:
  struct Statement {
    std::string name;
    bool gives_rows = false;
  };

  const Statement& prepare(const std::string& sql, std::span<const SqlValue> values);
  PgResult synchronise();
  PgResult collect(bool is_pipelined);
  PgResult next_answer(Instant deadline);
  void check(int outcome) const;

  PgHandle connection_;
  // Prepared statements by their SQL. All of it is Easel's own, so the cache stays small.
  std::unordered_map<std::string, Statement> statements_;
  std::size_t unanswered_ = 0;
};

// A role that has a database of the same name.
struct PostgresLogin {
  std::string name;
  std::string password;
};

// A connection string for the same server as `url`, with that role and its database.
Result<std::string> with_login(const std::string& url, const PostgresLogin& login);

}  // namespace easel
