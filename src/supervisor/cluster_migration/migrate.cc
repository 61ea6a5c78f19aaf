#include "supervisor/cluster_migration/migrate.h"

#include "base/text.h"
#include "runtime/connectors/variant.h"
#include "supervisor/backup/staging.h"
#include "supervisor/cluster/bus.h"
#include "supervisor/cluster_migration/cache_move.h"
#include "supervisor/cluster_migration/database_move.h"
#include "supervisor/cluster_migration/queue_move.h"
#include "supervisor/cluster_migration/store_move.h"
#include "supervisor/definitions/integration_settings.h"
#include "supervisor/store/sqlite_database.h"
#include "supervisor/tools/data/migrating.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

// An embedded integration, as the single server has it.
struct EmbeddedIntegration {
  std::string title;
  IntegrationRecord integration;
};

IntegrationRecord as_shared(IntegrationRecord integration) {
  integration.is_shared = true;
  return integration;
}

std::vector<EmbeddedIntegration> embedded_integrations(Store& store) {
  std::vector<EmbeddedIntegration> integrations;
  for (const Project& project : store.projects.all()) {
    for (IntegrationRecord& integration : store.integrations.of_project(project.id)) {
      if (!find_variant(integration.group, integration.variant).value()->is_embedded) continue;
      integration.settings.syncs_development = false;  // development's own data moves too
      integrations.push_back({project.name + "/" + integration.name, std::move(integration)});
    }
  }
  return integrations;
}

Result<> check_all_can_move(Store& store) {
  std::vector<std::string> files;
  std::vector<std::string> migrations;
  for (const auto& [title, integration] : embedded_integrations(store)) {
    const Variant& variant = *find_variant(integration.group, integration.variant).value();
    if (names_a_path(variant, integration.settings.production) ||
        names_a_path(variant, integration.settings.development))
      files.push_back(title);
    for (const Migration& migration : store.migrations.of_integration(integration.id)) {
      if (script_for(as_shared(integration), migration).empty())
        migrations.push_back(fmt::format("{}: {}", title, migration.name));
    }
  }
  std::string problems;
  if (!migrations.empty()) {
    problems += fmt::format(
        "\nThese migrations have no PostgreSQL form. Save each again under its name, with sql: "
        "{{sqlite, postgresql}}.\n  {}",
        join(migrations, "\n  "));
  }
  if (!files.empty()) {
    problems += fmt::format(
        "\nThese SQLite integrations have a file of their own, which other nodes cannot reach. "
        "Replace them with PostgreSQL ones.\n  {}",
        join(files, "\n  "));
  }
  if (problems.empty()) return {};
  return fail("Nothing was moved.{}", problems);
}

Result<> copy_database(const Path& from, const Path& to) {
  return TRY(SqliteSnapshot::of(from)).copy_to(to);
}

class IntegrationMove {
 public:
  IntegrationMove(DataFolder original, DataFolder copy, Store& store, const SharedData& shared)
      : original_(std::move(original)),
        copy_(std::move(copy)),
        store_(store),
        before_(store, copy_, nullptr),
        after_(store, copy_, &shared) {}

  Result<MigrationSummary> move_integrations() {
    for (const auto& [title, integration] : embedded_integrations(store_)) {
      for (const Environment environment : environments) {
        if (const Result<> moved = move_one(integration, environment); !moved) {
          return fail("Nothing was moved. {}, in {}: {}", title, name_of(environment),
                      moved.error().message);
        }
      }
    }
    return summary_;
  }

 private:
  Result<> move_one(const IntegrationRecord& integration, Environment environment) {
    const std::string name = integration.id + ".db";
    const Path file = copy_.embedded_data(environment) / name;
    if (!fs::exists(original_.embedded_data(environment) / name)) return {};
    TRY(copy_database(original_.embedded_data(environment) / name, file));

    const IntegrationDefinition target = after_.definition(as_shared(integration), environment);
    const std::unique_ptr<Connector> connector = TRY(connector_from(loop_, target));
    if (integration.group == "queue") {
      summary_.messages += TRY(move_queue(*open_sqlite_store(file), TRY(target.settings),
                                          {store_, integration, environment}));
    } else if (integration.group == "kv") {
      summary_.cache_entries += TRY(run_to_end(
          loop_, move_cache(*open_sqlite_store(file), dynamic_cast<KeyValueStore&>(*connector))));
    } else {
      summary_.rows += TRY(move_tables(integration, environment, target));
    }
    return {};
  }

  Result<std::size_t> move_tables(const IntegrationRecord& integration, Environment environment,
                                  const IntegrationDefinition& target) {
    std::vector<MigrationScript> scripts;
    for (const Migration& migration : store_.migrations.of_integration(integration.id))
      scripts.push_back(prepare_script(as_shared(integration), migration));
    const auto open = [&](IntegrationDefinition definition) {
      if (definition.settings)
        (*definition.settings)["queryTimeoutMs"] = Milliseconds(limits::migration_wait_max).count();
      return connector_from(loop_, definition);
    };
    const auto from = TRY(open(before_.definition(integration, environment)));
    const auto to = TRY(open(target));
    return run_to_end(loop_, move_database(dynamic_cast<SqlDatabase&>(*from),
                                           dynamic_cast<SqlDatabase&>(*to), std::move(scripts)));
  }

  EventLoop loop_;
  DataFolder original_;
  DataFolder copy_;
  Store& store_;
  Resolver before_;
  Resolver after_;
  MigrationSummary summary_;
};

}  // namespace

Result<MigrationSummary> migrate_to_cluster(const DataFolder& folder, const Config& config) {
  if (!fs::exists(folder.store()))
    return fail("There is no single server's store in {}.", folder.path.string());
  const Descriptor lock = TRY(folder.lock());
  const std::string key = TRY(folder.secret_key(false));
  const auto staging = TRY(Staging::inside(folder.path));
  const DataFolder& copy = staging->folder;
  copy.make_embedded_folders();
  TRY(copy_database(folder.store(), copy.store()));
  const std::unique_ptr<Store> store =
      TRY(Store::open(copy.store(), [&](bool) { return Result<std::string>(key); }));
  TRY(check_all_can_move(*store));
  TRY(check_nats(config.cluster));

  const std::unique_ptr<Database> target = TRY(open_empty_store(config.cluster.postgres));
  SharedData shared(*target, config.cluster, Nodes(*target).cluster_id(), key);
  shared.discard(*store);
  TRY(shared.provide(*store));
  MigrationSummary summary = TRY(IntegrationMove(folder, copy, *store, shared).move_integrations());

  store->runs.queue_running();
  summary.unfinished_runs = store->runs.count_unfinished();
  // PostgreSQL may have ended the first connection, which was idle meanwhile.
  TRY(move_store(store->database(), *TRY(open_empty_store(config.cluster.postgres))));
  return summary;
}

}  // namespace easel
