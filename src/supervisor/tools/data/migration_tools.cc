#include "supervisor/tools/data/integrations.h"
#include "supervisor/tools/data/migrating.h"

namespace easel {
namespace {

Task<Result<Json>> save_migration(const Call& call) {
  MigrationPlan plan{CO_TRY(named_integration(call, Group::database))};
  const IntegrationRecord& integration = plan.integration;
  if (integration.settings.syncs_development) {
    co_return fail(ErrorCode::conflict,
                   "{} has syncDev on, so this would change production's database. Give it a "
                   "devConfig of its own.",
                   integration.name);
  }
  const Migration migration = CO_TRY(add_named_migration(call, plan));
  CO_TRY(co_await apply_migrations(call.server, Environment::development,
                                   std::vector<MigrationPlan>(1, plan)));
  call.store().migrations.save(migration);
  co_return Json{{"id", migration.id}};
}

Task<Result<Json>> list_migrations(const Call& call) {
  const std::vector<IntegrationRecord> integrations =
      call.has("integrationId") ? std::vector{CO_TRY(named_integration(call, Group::database))}
                                : call.store().integrations.of_project(CO_TRY(call.project()).id);
  co_await refresh_migrations(call.server, integrations);
  Json list = Json::array();
  for (const IntegrationRecord& integration : integrations) {
    for (const Migration& migration : call.store().migrations.of_integration(integration.id)) {
      list.push_back({{"id", migration.id},
                      {"integrationId", integration.id},
                      {"name", migration.name},
                      {"sql", migration.sql},
                      {"author", migration.author},
                      {"createdAt", to_iso(migration.created_at)},
                      {"inProduction", migration.is_in_production}});
    }
  }
  co_return list;
}

Task<Result<Json>> delete_migration(const Call& call) {
  Store& store = call.store();
  const std::optional<Migration> migration = store.migrations.find(call.text("migrationId"));
  if (!migration) co_return not_found("Migration");
  const IntegrationRecord integration = store.integrations.find(migration->integration_id).value();
  if (!call.caller.sees(integration.project_id)) co_return not_found("Migration");

  co_await refresh_migrations(call.server, std::vector(1, integration));
  if (store.migrations.find(migration->id).value_or(*migration).is_in_production)
    co_return fail(ErrorCode::conflict,
                   "Production has had this migration. Save another that undoes it.");
  store.migrations.remove(migration->id);
  co_return Json{{"deleted", migration->id}};
}

}  // namespace

std::vector<Tool> migration_tools() {
  const Shape script = shape::text().between(1, 1'000'000);
  return {
      {.name = "save_migration",
       .description = "Change a database's tables. It runs in development now, in a transaction, "
                      "and in production at the next promotion that uses the database.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {integration_argument(), project_argument(),
                     required("name", shape::text().between(1, 255)),
                     required(
                         "sql",
                         shape::either({script, shape::object({optional("sqlite", script),
                                                               optional("postgresql", script)})}),
                         "Without BEGIN or COMMIT.")},
       .run_async = save_migration,
       .is_release_step = true},
      {.name = "list_migrations",
       .description = "List migrations in the order they run.",
       .role = Role::creator,
       .arguments = {optional("integrationId", shape::text()), project_argument()},
       .run_async = list_migrations},
      {.name = "delete_migration",
       .description =
           "Drop a migration that production has not had. Development keeps what it did.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {required("migrationId", shape::text())},
       .run_async = delete_migration,
       .is_release_step = true},
  };
}

}  // namespace easel
