#include "supervisor/cluster_migration/store_move.h"

#include "base/text.h"
#include "supervisor/store/migrate.h"
#include "supervisor/store/postgres_database.h"

namespace easel {
namespace {

// A small batch, since one row may hold a whole run's input.
constexpr std::int64_t rows_at_once = 20;

Result<> check_is_empty(Database& store) {
  if (format_of(store) == 0 || store.number("SELECT COUNT(*) FROM key_checks") == 0) return {};
  return fail(ErrorCode::conflict,
              "cluster.postgres: The database already holds a cluster's store. Name an empty one.");
}

void copy_table(Database& from, Database& to, const std::string& table) {
  to.query("DELETE FROM " + table);  // a migration may have put a first row there
  const std::string next =
      fmt::format("SELECT rowid, * FROM {} WHERE rowid > ? ORDER BY rowid LIMIT ?", table);
  std::int64_t last = 0;
  for (std::vector<Row> rows; !(rows = from.query(next, {last, rows_at_once})).empty();) {
    const auto columns = std::span(*rows.front().columns).subspan(1);
    const std::string insert =
        fmt::format("INSERT INTO {} ({}) VALUES ({})", table, join(columns, ", "),
                    join(std::vector<std::string>(columns.size(), "?"), ", "));
    for (const Row& row : rows) to.query(insert, std::span(row.values).subspan(1));
    last = rows.back().integer("rowid");
  }
}

}  // namespace

Result<std::unique_ptr<Database>> open_empty_store(const std::string& url) {
  Result<std::unique_ptr<Database>> opened = open_postgres_store(url);
  if (!opened) return fail("cluster.postgres: {}", opened.error().message);
  TRY(check_is_empty(**opened));
  TRY(migrate(**opened, migration_assets()));
  return opened;
}

Result<> move_store(Database& from, Database& to) {
  Transaction transaction(to);
  TRY(check_is_empty(to));
  // Tables are copied in the order of their creation, so each comes after those that it refers to.
  for (const Row& table : from.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name "
                                     "NOT LIKE 'sqlite_%' ORDER BY rowid"))
    copy_table(from, to, table.text("name"));
  transaction.commit();
  return {};
}

}  // namespace easel
