#include "supervisor/store/migrate.h"

#include "supervisor/store/upgrade.h"

namespace easel {
namespace {

constexpr const char* history_table =
    "CREATE TABLE IF NOT EXISTS schema_migrations (number BIGINT PRIMARY KEY, name TEXT NOT NULL, "
    "applied_at BIGINT NOT NULL)";

// This migration also changes stored JSON. C++ does that part, since SQL cannot do it alike in both
// databases.
constexpr std::string_view upgrading_migration = "007_";

}  // namespace

std::size_t format_of(Database& database) {
  Transaction never_committed(database);
  database.run_script(history_table);
  return database.number("SELECT COALESCE(MAX(number), 0) FROM schema_migrations");
}

Result<> check_format(std::size_t format, std::span<const Asset> migrations) {
  if (format <= migrations.size()) return {};
  return fail(ErrorCode::conflict,
              "The store has format {}, from a newer Easel. This one reads up to format {}.",
              format, migrations.size());
}

Result<> migrate(Database& database, std::span<const Asset> migrations) {
  Transaction transaction(database);  // first, since several nodes may start at once
  const std::size_t applied = format_of(database);
  TRY(check_format(applied, migrations));
  database.run_script(history_table);
  for (std::size_t i = applied; i < migrations.size(); ++i) {
    database.run_script(database.adapt_migration(migrations[i].text));
    if (migrations[i].name.starts_with(upgrading_migration)) upgrade_definitions(database);
    database.insert("schema_migrations",
                    {{"number", i + 1}, {"name", migrations[i].name}, {"applied_at", wall_time()}});
  }
  transaction.commit();
  return {};
}

}  // namespace easel
