#include "supervisor/tools/data/migrating.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/id.h"
#include "base/text.h"

namespace easel {
namespace {

// As an editor leaves a file that it saves: with no white space at the end of a line, or of all.
Json tidied(Json sql) {
  if (sql.is_object()) {
    for (Json& script : sql) script = tidied(std::move(script));
    return sql;
  }
  const std::string text = plain_text(sql);
  std::string lines;
  for (const std::string_view line : split(trim(text), '\n'))
    lines.append(line.substr(0, line.find_last_not_of(" \t\r") + 1)) += '\n';
  return lines;
}

// True if `newer` is `older` with a form for the other dialect. `driver` is the one that has run
// it.
bool adds_a_dialect(const Json& older, const Json& newer, const std::string& driver) {
  const std::string dialect = to_lower(driver);
  const auto form_of = [&](const Json& sql) {
    return tidied(sql.is_string() ? sql : member(sql, dialect));
  };
  return newer.is_object() && newer.size() == 2 && form_of(older) == form_of(newer);
}

void note_applied(Store& store, const IntegrationRecord& integration, const Json& applied_ids) {
  Transaction transaction = store.begin();
  // A promotion that has ended meanwhile knows better.
  const std::optional<IntegrationRecord> now = store.integrations.find(integration.id);
  if (!now || now->schema_generation != integration.schema_generation) return;
  for (Migration& migration : store.migrations.of_integration(integration.id)) {
    const Json id = prepare_script(integration, migration).id;
    const bool is_applied = std::ranges::count(applied_ids, id) > 0;
    if (std::exchange(migration.is_in_production, is_applied) != is_applied)
      store.migrations.save(migration);
  }
  transaction.commit();
}

}  // namespace

std::string script_for(const IntegrationRecord& integration, const Migration& migration) {
  const Json& sql = migration.sql;
  return std::string(
      trim(without_bom(sql.is_string() ? sql.get_ref<const std::string&>()
                                       : text_member(sql, to_lower(integration.driver())))));
}

// Known by its content, so that asking again after a crash does not run it twice.
MigrationScript prepare_script(const IntegrationRecord& integration, const Migration& migration) {
  const std::string sql = script_for(integration, migration);
  return {sha256_hex(migration.name + '\n' + sql), migration.name, sql};
}

Result<Migration> add_named_migration(const Call& call, MigrationPlan& plan) {
  const IntegrationRecord& integration = plan.integration;
  plan.migrations = call.store().migrations.of_integration(integration.id);
  const Migration migration{new_id(),
                            integration.id,
                            plan.migrations.empty() ? 1 : plan.migrations.back().position + 1,
                            call.text("name"),
                            call["sql"],
                            call.caller.name,
                            wall_time()};
  if (script_for(integration, migration).empty())
    return invalid("sql: has nothing for {}", to_lower(integration.driver()));

  // Saving one again brings a new development database up to date.
  const auto earlier = std::ranges::find(plan.migrations, migration.name, &Migration::name);
  if (earlier == plan.migrations.end()) return plan.migrations.emplace_back(migration);
  if (same_json(tidied(earlier->sql), tidied(migration.sql))) return *earlier;
  if (adds_a_dialect(earlier->sql, migration.sql, integration.driver())) {
    // The move into a cluster would run it on production's data.
    if (earlier->is_in_production && call.caller.role < Role::admin) {
      return fail(ErrorCode::forbidden,
                  "You need the Admin role in this project to add a dialect to a migration that "
                  "production has had.");
    }
    // What has run is known by its text, so that stays as it is.
    const std::string as_run = script_for(integration, *earlier);
    earlier->sql = migration.sql;
    earlier->sql[to_lower(integration.driver())] = as_run;
    return *earlier;
  }
  return fail(ErrorCode::conflict,
              "The migration {} already exists, and one that has run cannot change. Save another "
              "under a new name.",
              to_text(migration.name));
}

Json migration_errand(Supervisor& server, Environment environment,
                      const std::vector<MigrationPlan>& plans) {
  Json errand = {{"type", "migrate"}};
  for (const auto& [integration, migrations] : plans) {
    Json database = {{"integration", server.resolver().definition(integration, environment)}};
    for (const Migration& migration : migrations) {
      const auto [id, name, sql] = prepare_script(integration, migration);
      database["scripts"].push_back({{"id", id}, {"name", name}, {"sql", sql}});
    }
    errand["databases"].push_back(std::move(database));
  }
  return errand;
}

Task<> refresh_migrations(Supervisor& server, std::vector<IntegrationRecord> integrations) {
  for (const IntegrationRecord& integration : integrations) {
    if (integration.settings.production.is_null() ||
        server.store().migrations.of_integration(integration.id).empty())
      continue;
    Json errand = {
        {"type", "applied_migrations"},
        {"integration", server.resolver().definition(integration, Environment::production)}};
    const Result<Json> applied_ids = co_await server.send_errand(
        integration.project_id, Environment::production, std::move(errand));
    if (applied_ids) note_applied(server.store(), integration, *applied_ids);
  }
}

Task<Result<>> apply_migrations(Supervisor& server, Environment environment,
                                std::vector<MigrationPlan> plans) {
  if (plans.empty()) co_return Result<>();
  CO_TRY(co_await server.send_errand(plans.front().integration.project_id, environment,
                                     migration_errand(server, environment, plans)));

  Store& store = server.store();
  Transaction transaction = store.begin();
  for (MigrationPlan& plan : plans) {
    ++plan.integration.schema_generation;
    store.integrations.save(plan.integration);
    if (environment == Environment::production)
      store.migrations.set_all_in_production(plan.integration.id);
  }
  transaction.commit();
  co_return Result<>();
}

}  // namespace easel
