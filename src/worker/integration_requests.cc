#include "worker/integration_requests.h"

#include <list>

#include "base/limits.h"
#include "runtime/connectors/kv/key_value_store.h"
#include "runtime/connectors/sql/name_check.h"
#include "runtime/connectors/sql/schema.h"
#include "runtime/connectors/sql/table_page.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

// Opens the integration, and gives `work(driver)` a bounded time.
template <class Driver, class Work>
std::invoke_result_t<Work, Driver&> inspect(EventLoop& loop, IntegrationDefinition integration,
                                            Work work) {
  const std::unique_ptr<Connector> connector = CO_TRY(connector_from(loop, integration));
  co_return co_await within(loop, limits::inspection_wait_max, "the connection",
                            work(dynamic_cast<Driver&>(*connector)));
}

Task<Result<KeyEntry>> read_key(KeyValueStore& store, std::string key) {
  Command get = {"GET", key};
  Command ttl = {"TTL", key};
  KeyEntry entry;
  if (const Json value = CO_TRY(co_await store.run(std::move(get))); value.is_string())
    entry.value = plain_text(value);
  if (const Json seconds = CO_TRY(co_await store.run(std::move(ttl))); seconds >= 0)
    entry.ttl_seconds = to_integer(seconds);
  co_return entry;
}

Task<Result<std::set<std::string>>> list_applied(SqlDatabase& database) {
  SqlSession session(database);
  co_return co_await applied_migrations(session);
}

// Nothing is committed until every database has taken its scripts.
Task<Result<>> migrate(EventLoop& loop, std::vector<DatabaseMigrations> databases) {
  std::vector<std::unique_ptr<Connector>> connectors;
  std::list<SqlSession> sessions;
  for (auto& [integration, scripts] : databases) {
    if (integration.settings)
      (*integration.settings)["queryTimeoutMs"] = Milliseconds(limits::migration_wait_max).count();
    connectors.push_back(CO_TRY(connector_from(loop, integration)));
    SqlSession& session = sessions.emplace_back(dynamic_cast<SqlDatabase&>(*connectors.back()));
    CO_TRY(co_await stage_migrations(session, std::move(scripts)));
  }
  for (SqlSession& session : sessions) CO_TRY(co_await session.commit());
  co_return Result<>();
}

}  // namespace

Task<Result<>> IntegrationRequests::handle(TestConnection request) {
  return inspect<Connector>(loop_, request.integration, std::mem_fn(&Connector::test));
}

Task<Result<Json>> IntegrationRequests::handle(DescribeSchema request) {
  return inspect<SqlDatabase>(loop_, request.integration, [request](SqlDatabase& database) {
    return describe_schema(database, request.tables);
  });
}

Task<Result<Json>> IntegrationRequests::handle(ReadTable request) {
  return inspect<SqlDatabase>(loop_, request.integration, [request](SqlDatabase& database) {
    return read_table_page(database, request.page);
  });
}

Task<Result<NameReport>> IntegrationRequests::handle(CheckNames request) {
  return inspect<SqlDatabase>(loop_, request.integration, [request](SqlDatabase& database) {
    return check_names(database, request.probes);
  });
}

Task<Result<KeyEntry>> IntegrationRequests::handle(ReadKey request) {
  return inspect<KeyValueStore>(loop_, request.integration, [request](KeyValueStore& store) {
    return read_key(store, request.key);
  });
}

Task<Result<std::set<std::string>>> IntegrationRequests::handle(ListAppliedMigrations request) {
  return inspect<SqlDatabase>(loop_, request.integration, list_applied);
}

Task<Result<>> IntegrationRequests::handle(Migrate request) {
  return within(loop_, limits::migration_wait_max, "the migration",
                migrate(loop_, std::move(request.databases)));
}

}  // namespace easel
