#include "store/store.h"

#include "store/migrate.h"
#include "store/sqlite_database.h"

namespace easel {

namespace {

// A wrong key must stop the start, and not be found out at the first secret.
Result<Vault> open_vault(Database& database, const Store::FindKey& find_key) {
  constexpr std::string_view purpose = "key check";
  const std::vector<Row> checks = database.query("SELECT sealed_text FROM key_checks");
  Vault vault(TRY(find_key(checks.empty())));
  if (checks.empty()) {
    database.insert("key_checks", {{"sealed_text", vault.seal(purpose, purpose)}});
  } else if (!vault.open(checks.front().text("sealed_text"), purpose)) {
    return fail(
        "The secret key is not the one that this store was made with. Check EASEL_SECRET_KEY and "
        "secret.key.");
  }
  return vault;
}

}  // namespace

Result<std::unique_ptr<Store>> Store::open(const Path& file, const FindKey& find_key) {
  try {
    std::unique_ptr<Database> database = open_sqlite_store(file);
    TRY(migrate(*database, migration_assets()));
    Vault vault = TRY(open_vault(*database, find_key));
    return std::make_unique<Store>(std::move(database), std::move(vault));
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
