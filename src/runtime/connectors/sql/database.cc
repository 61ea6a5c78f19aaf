#include "runtime/connectors/sql/database.h"

#include "base/limits.h"
#include "runtime/connectors/sql/session.h"
#include "runtime/connectors/variant.h"

namespace easel {

SqlDatabase::SqlDatabase(EventLoop& loop, const Dialect& dialect, const Json& settings,
                         Pool<SqlConnection>::Connect connect)
    : loop_(loop),
      dialect_(dialect),
      query_timeout_(number_setting(settings, "queryTimeoutMs", 0)),
      pool_(loop, number_setting(settings, "maxConnections", 1), std::move(connect)) {}

Task<Result<>> SqlDatabase::test() {
  SqlSession session(*this);
  CO_TRY(co_await session.run(dialect_.list_tables()));
  co_return Result<>();
}

std::vector<Field> database_settings() {
  return {timeout_setting("queryTimeoutMs"),
          optional("maxConnections",
                   schema::integer().between(1, limits::connections_per_pool_max).or_numeric_text(),
                   "For each worker.")
              .defaults_to(limits::connections_per_pool_default)};
}

}  // namespace easel
