#include "store/migrate.h"

namespace easel {

Result<> migrate(Database& database, std::span<const Asset> migrations) {
  Transaction transaction(database);
  database.run_script(
      "CREATE TABLE IF NOT EXISTS schema_migrations (number BIGINT PRIMARY KEY, name TEXT NOT "
      "NULL, applied_at BIGINT NOT NULL)");
  const auto applied = static_cast<std::size_t>(
      database.number("SELECT COALESCE(MAX(number), 0) FROM schema_migrations"));
  if (applied > migrations.size()) {
    return fail(ErrorCode::conflict,
                "The store has format {}, from a newer Easel. This one reads up to format {}.",
                applied, migrations.size());
  }
  for (std::size_t i = applied; i < migrations.size(); ++i) {
    database.run_script(std::string(migrations[i].text));
    database.insert("schema_migrations",
                    {{"number", i + 1}, {"name", migrations[i].name}, {"applied_at", wall_time()}});
  }
  transaction.commit();
  return {};
}

}  // namespace easel
