#include "supervisor/tools/data/migrations.h"

#include "supervisor/tools/async_call.h"
#include "supervisor/tools/data/integration_arguments.h"
#include "supervisor/tools/data/migrating.h"

namespace easel {
namespace {

struct NewMigration {
  MigrationPlan plan;
  Migration migration;
};

Result<NewMigration> prepare_migration(const Call& call) {
  MigrationPlan plan{TRY(named_integration(call, Group::database))};
  if (plan.integration.settings.syncs_development) {
    return about_field("integrationId", fail(ErrorCode::conflict,
                                             "{} has syncDev on, so this would change production's "
                                             "database. Give it a devConfig of its own.",
                                             plan.integration.name));
  }
  Migration migration = TRY(add_named_migration(call, plan));
  if (const Result<Json> settings =
          call.session.resolver().settings(plan.integration, Environment::development);
      !settings)
    return about_field("integrationId", invalid("{}", settings.error().message));
  return NewMigration{std::move(plan), std::move(migration)};
}

Result<std::vector<IntegrationRecord>> listed_databases(const Call& call) {
  if (call.has("integrationId")) return std::vector{TRY(named_integration(call, Group::database))};
  return call.store().integrations.of_project(TRY(call.project()).id);
}

Result<Json> describe_migrations(const Call& call) {
  Json list = Json::array();
  for (const IntegrationRecord& integration : TRY(listed_databases(call))) {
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
  return list;
}

Result<IntegrationRecord> database_of_migration(const Call& call) {
  const std::optional<Migration> migration = call.store().migrations.find(call.text("migrationId"));
  if (!migration) return not_found("Migration");
  IntegrationRecord integration = call.store().integrations.find(migration->integration_id).value();
  if (!call.caller.sees(integration.project_id)) return not_found("Migration");
  return integration;
}

Result<Json> remove_migration(const Call& call) {
  const std::string& id = call.text("migrationId");
  if (call.store().migrations.find(id).value_or(Migration()).is_in_production)
    return fail(ErrorCode::conflict,
                "Production has had this migration. Save another that undoes it.");
  call.store().migrations.remove(id);
  return Json{{"deleted", id}};
}

}  // namespace

Task<Result<Json>> save_migration(const AsyncCall& call) {
  const NewMigration added = CO_TRY(co_await call.read(prepare_migration));
  const Result<> applied = co_await apply_migrations(call.services, Environment::development,
                                                     std::vector(1, added.plan));
  if (!applied) {
    const Failure failure(applied.error());
    co_return failure.error().code == ErrorCode::invalid ? about_field("sql", failure) : failure;
  }
  CO_TRY(co_await call.edit(
      [added](const Call& job) { job.store().migrations.save(added.migration); }));
  co_return Json{{"id", added.migration.id}};
}

Task<Result<Json>> list_migrations(const AsyncCall& call) {
  auto databases = CO_TRY(co_await call.read(listed_databases));
  CO_TRY(co_await refresh_migrations(call.services, std::move(databases)));
  co_return co_await call.read(describe_migrations);
}

Task<Result<Json>> delete_migration(const AsyncCall& call) {
  const IntegrationRecord database = CO_TRY(co_await call.read(database_of_migration));
  CO_TRY(co_await refresh_migrations(call.services, std::vector(1, database)));
  co_return co_await call.edit(remove_migration);
}

}  // namespace easel
