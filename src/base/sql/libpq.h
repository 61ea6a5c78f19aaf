#pragma once

// The wrapper of libpq that the store and the PostgreSQL driver share: connecting, ownership and
// errors. The store then blocks on a pipeline, and the driver waits on the event loop.

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/result.h"

struct pg_conn;
struct pg_result;

namespace easel {

using PgHandle = std::shared_ptr<pg_conn>;

struct FreePgResult {
  void operator()(pg_result* result) const;
};
using PgResult = std::unique_ptr<pg_result, FreePgResult>;

// libpq's connection parameters, such as `host` and `dbname`.
using PgKeywords = std::map<std::string, std::string>;

// Takes a URL, or `keyword=value` pairs. It gives no reason for a refusal, since libpq's would
// quote the password.
std::optional<PgKeywords> parse_pg_url(const std::string& url);

// It blocks, above all in looking up the host's name. The server's notices are dropped.
Result<PgHandle> connect_to_pg(const PgKeywords& keywords);

// The connection's last error, on one line.
Failure pg_failure(const pg_conn* connection);
// One of the PG_DIAG_ fields of a failed result on one line, or "".
std::string pg_error_field(const pg_result* result, char field);
// The server's own words, or else libpq's.
std::string pg_error_message(const pg_result* result);

}  // namespace easel
