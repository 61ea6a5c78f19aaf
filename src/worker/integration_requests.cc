#include "worker/integration_requests.h"

#include <list>

#include "base/charset.h"
#include "base/crypto.h"
#include "base/limits.h"
#include "runtime/connectors/kv/key_value_store.h"
#include "runtime/connectors/sql/name_check.h"
#include "runtime/connectors/sql/schema.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

Task<Result<Json>> read_key(KeyValueStore& store, std::string key) {
  Command get = {"GET", key};
  Command ttl = {"TTL", key};
  Json result;
  result["value"] = CO_TRY(co_await store.run(std::move(get)));
  if (const std::string& value = text_member(result, "value"); !is_utf8(value))
    merge_members(result, {{"value", to_base64(value)}, {"encoding", "base64"}});
  const Json seconds = CO_TRY(co_await store.run(std::move(ttl)));
  result["ttlSeconds"] = seconds >= 0 ? seconds : Json();
  co_return result;
}

Task<Result<Json>> inspect_integration(EventLoop& loop, Json errand) {
  const std::unique_ptr<Connector> connector =
      CO_TRY(connector_from(loop, errand.at("integration")));
  const std::string& type = text_member(errand, "type");
  if (type == "kv_get")
    co_return co_await read_key(dynamic_cast<KeyValueStore&>(*connector),
                                text_member(errand, "key"));
  if (type == "names")
    co_return co_await check_names(dynamic_cast<SqlDatabase&>(*connector), errand.at("probes"));
  if (type == "applied_migrations") {
    Session session(dynamic_cast<SqlDatabase&>(*connector));
    co_return Json(CO_TRY(co_await applied_migrations(session)));
  }
  if (type == "schema")
    co_return co_await describe_schema(dynamic_cast<SqlDatabase&>(*connector),
                                       errand.at("tables").get<std::vector<std::string>>());
  CO_TRY(co_await connector->test());
  co_return Json::object();
}

// Nothing is committed until every database has taken its scripts.
Task<Result<Json>> migrate(EventLoop& loop, Json databases) {
  std::vector<std::unique_ptr<Connector>> connectors;
  std::list<Session> sessions;
  for (Json& database : databases) {
    Json& integration = database["integration"];
    if (integration.contains("settings"))
      integration["settings"]["queryTimeoutMs"] = Milliseconds(limits::migration_wait_max).count();
    connectors.push_back(CO_TRY(connector_from(loop, integration)));
    std::vector<MigrationScript> scripts;
    for (const Json& script : database["scripts"])
      scripts.push_back(
          {text_member(script, "id"), text_member(script, "name"), text_member(script, "sql")});
    Session& session = sessions.emplace_back(dynamic_cast<SqlDatabase&>(*connectors.back()));
    CO_TRY(co_await stage_migrations(session, std::move(scripts)));
  }
  for (Session& session : sessions) CO_TRY(co_await session.commit());
  co_return Json::object();
}

}  // namespace

Task<Result<Json>> run_errand(EventLoop& loop, Json errand) {
  if (text_member(errand, "type") == "migrate")
    return within(loop, limits::migration_wait_max, "the migration",
                  migrate(loop, std::move(errand["databases"])));
  return within(loop, limits::inspection_wait_max, "the connection",
                inspect_integration(loop, std::move(errand)));
}

Result<std::unique_ptr<Connector>> connector_from(EventLoop& loop, const Json& definition) {
  if (definition.contains("error")) return fail("{}", text_member(definition, "error"));
  return TRY(find_variant(text_member(definition, "group"), text_member(definition, "variant")))
      ->make(loop, definition.at("settings"));
}

}  // namespace easel
