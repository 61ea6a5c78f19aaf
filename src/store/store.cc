#include "store/store.h"

#include "base/log.h"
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

// The Easel from before an upgrade cannot read the new format, so this copy is the way back.
void keep_copy_of_older_format(Database& database, const Path& file) {
  const std::size_t format = format_of(database);
  const std::size_t newest = migration_assets().size();
  if (format == 0 || format >= newest) return;
  const Path copy = fmt::format("{}.before-{}", file.string(), newest);
  SqliteMoment(file).copy_to(copy);
  log::info("The store goes from format {} to {}. A copy of the old one is in {}.", format, newest,
            copy.string());
}

}  // namespace

Result<std::unique_ptr<Store>> Store::open(const Path& file, const FindKey& find_key) {
  try {
    std::unique_ptr<Database> database = open_sqlite_store(file);
    keep_copy_of_older_format(*database, file);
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
