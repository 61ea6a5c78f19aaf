#include "store/store.h"

#include "store/migrate.h"
#include "store/sqlite_database.h"

namespace easel {

Result<std::unique_ptr<Store>> Store::open(const Path& file) {
  try {
    std::unique_ptr<Database> database = open_sqlite_store(file);
    TRY(migrate(*database, migration_assets()));
    return std::make_unique<Store>(std::move(database));
  } catch (const StoreFault& fault) {
    return fail("Cannot open {}. {}", file.string(), fault.what());
  }
}

bool Store::mark_once(const std::string& name) {
  return !database_
              ->query("INSERT INTO marks (name) VALUES (?) ON CONFLICT DO NOTHING RETURNING name",
                      {name})
              .empty();
}

}  // namespace easel
