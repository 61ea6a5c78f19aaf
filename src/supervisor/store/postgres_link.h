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

  // Between transactions: false once the server has said goodbye.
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
  // Their text is all Easel's own, so they are few.
  std::unordered_map<std::string, Statement> statements_;
  std::size_t unanswered_ = 0;
};

// A role that has a database of the same name.
struct PostgresLogin {
  std::string name;
  std::string password;
};

// The way to the same server as `url`, for that role and its database.
Result<std::string> with_login(const std::string& url, const PostgresLogin& login);

}  // namespace easel
