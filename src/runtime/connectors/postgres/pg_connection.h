#pragma once

#include <map>

#include "runtime/connectors/postgres/pg_client.h"
#include "runtime/connectors/sql/database.h"

namespace easel {

struct PgOptions {
  std::map<std::string, std::string> keywords;  // libpq's
  std::string schema;                           // where tables are looked for, unless it is empty
  bool has_pooler = false;                      // one that is not declared is detected
};

Task<Result<std::unique_ptr<SqlConnection>>> connect_to_postgres(EventLoop& loop,
                                                                 PgOptions options);

// What the two kinds of connection below share.
class PgConnection : public SqlConnection {
 public:
  // A list of SET statements, each with its semicolon.
  using Settings = std::string;

  Task<Result<Rows>> run(Statement statement) final;
  bool is_busy_or_broken() const final { return is_running_; }
  bool is_in_transaction() const final { return is_in_transaction_; }
  bool is_alive() final { return client_.is_alive(); }

 protected:
  PgConnection(EventLoop& loop, PgHandle handle) : client_(loop, std::move(handle)) {}

  virtual Task<Result<Rows>> send(const Statement& statement) = 0;

  // True for what the server cannot prepare, or gains nothing by preparing.
  static bool goes_as_text(const Statement& statement);
  // The same SQL may need other types for other values.
  static std::string cache_key(const Statement& statement);
  // DISCARD ALL, but for prepared statements and their plans. Unlike that, it may follow a COMMIT
  // in one request.
  static std::string discard_state(const Settings& afterwards);

  PgClient& client() { return client_; }

 private:
  PgClient client_;
  bool is_running_ = false;
  bool is_in_transaction_ = false;
};

// To the server itself, whose session is this connection's alone.
std::unique_ptr<PgConnection> make_direct_connection(EventLoop& loop, PgHandle handle,
                                                     PgConnection::Settings settings);

// Through a pooler such as PgBouncer, which may give each transaction another session. It keeps
// the `tracked` settings for its client, and the `local` ones must be made in each transaction.
std::unique_ptr<PgConnection> make_pooled_connection(EventLoop& loop, PgHandle handle,
                                                     PgConnection::Settings tracked,
                                                     PgConnection::Settings local);

}  // namespace easel
