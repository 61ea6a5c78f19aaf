#include "tools/migrating.h"

#include "base/crypto.h"
#include "base/text.h"

namespace easel {

std::string script_for(const IntegrationRecord& integration, const Migration& migration) {
  const Json& sql = migration.sql;
  return std::string(
      trim(without_bom(sql.is_string() ? sql.get_ref<const std::string&>()
                                       : text_member(sql, to_lower(integration.variant)))));
}

Task<Result<>> apply_migrations(Supervisor& server, Environment environment,
                                std::vector<MigrationPlan> plans) {
  if (plans.empty()) co_return Result<>();
  Json errand = {{"type", "migrate"}};
  for (const auto& [integration, migrations] : plans) {
    Json database = {{"integration", server.resolver().definition(integration, environment)}};
    for (const Migration& migration : migrations) {
      // Known by its content, so that asking again after a crash does not run it twice.
      const std::string sql = script_for(integration, migration);
      database["scripts"].push_back({{"id", sha256_hex(migration.name + '\n' + sql)},
                                     {"name", migration.name},
                                     {"sql", sql}});
    }
    errand["databases"].push_back(std::move(database));
  }
  CO_TRY(co_await server.send_errand(plans.front().integration.project_id, environment,
                                     std::move(errand)));

  Store& store = server.store();
  Transaction transaction = store.begin();
  for (MigrationPlan& plan : plans) {
    ++plan.integration.schema_generation;
    store.integrations.save(plan.integration);
    if (environment == Environment::production)
      store.migrations.set_all_in_production(plan.integration.id, true);
  }
  transaction.commit();
  co_return Result<>();
}

}  // namespace easel
