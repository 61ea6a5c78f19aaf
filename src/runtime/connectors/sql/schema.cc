#include "runtime/connectors/sql/schema.h"

#include "base/text.h"
#include "runtime/connectors/sql/commits.h"

namespace easel {
namespace {

constexpr std::string_view record_table = "easel_migrations";

Task<Result<Json>> ask(SqlSession& session, Statement statement) {
  co_return CO_TRY(co_await session.run(std::move(statement))).parse();
}

Task<Result<std::vector<std::string>>> names_from(SqlSession& session, Statement statement) {
  const Json rows = CO_TRY(co_await ask(session, std::move(statement)));
  std::vector<std::string> names;
  for (const Json& row : rows) names.push_back(text_member(row, "name"));
  co_return names;
}

// Lists come as JSON text, and flags as 0 or 1, from a database that has no such types.
void normalise(Json& rows) {
  for (Json& row : rows) {
    for (const auto& [name, value] : row.items()) {
      if ((name == "columns" || name == "refColumns") && value.is_string())
        value = Json::parse(value.get<std::string>());
      if (name == "unique") value = is_true_cell(value);
    }
  }
}

Task<Result<Json>> describe_table(SqlSession& session, std::string name) {
  const Dialect& dialect = session.dialect();
  Json table = {{"table", name}};
  table["columns"] = CO_TRY(co_await ask(session, dialect.list_columns(name)));
  for (Json& column : table["columns"]) {
    for (const char* internal : {"key", "base", "category"}) column.erase(internal);
    column["nullable"] = is_true_cell(column["nullable"]);
  }
  table["primaryKey"] = CO_TRY(co_await session.table(name))->primary_key;
  table["foreignKeys"] = CO_TRY(co_await ask(session, dialect.list_foreign_keys(name)));
  table["indexes"] = CO_TRY(co_await ask(session, dialect.list_indexes(name)));
  normalise(table["foreignKeys"]);
  normalise(table["indexes"]);
  co_return table;
}

Task<Result<>> run_script(SqlSession& session, const MigrationScript& script) {
  std::vector<Statement> statements = session.dialect().migrate(script.sql);
  statements.push_back(
      {fmt::format("INSERT INTO {} (id, name, applied_at) VALUES ($1, $2, $3)", record_table),
       {Datum::of_text(script.id), Datum::of_text(script.name),
        Datum::of_text(to_iso(wall_time()))}});
  const Result<Rows> rows = co_await session.run_together(std::move(statements));
  if (!rows) co_return fail("The migration \"{}\" failed: {}", script.name, rows.error().message);
  co_return Result<>();
}

}  // namespace

Task<Result<std::vector<std::string>>> table_names(SqlSession& session) {
  std::vector<std::string> names =
      CO_TRY(co_await names_from(session, session.dialect().list_tables()));
  std::erase(names, record_table);
  std::erase(names, commit_table);
  co_return names;
}

Task<Result<std::vector<std::string>>> column_names(SqlSession& session, const std::string& table) {
  return names_from(session, session.dialect().list_columns(table));
}

Task<Result<Json>> describe_schema(SqlDatabase& database, std::vector<std::string> wanted) {
  SqlSession session(database);
  const std::vector<std::string> names = CO_TRY(co_await table_names(session));
  Json tables = wanted.empty() ? Json(names) : Json::array();
  for (const std::string& name : wanted) {
    tables.push_back(CO_TRY(co_await describe_table(session, name)));
    if (!tables.back()["columns"].empty()) continue;
    co_return fail("There is no table \"{}\". The nearest are: {}.", shorten(name, 80),
                   names.empty() ? "none" : join(nearest(name, names, 5), ", "));
  }
  co_return Json{{"tables", std::move(tables)}};
}

Task<Result<std::set<std::string>>> applied_migrations(SqlSession& session) {
  std::set<std::string> ids;
  const std::string table(record_table);
  if (CO_TRY(co_await column_names(session, table)).empty()) co_return ids;
  Statement list{fmt::format("SELECT id FROM {}", record_table)};
  const Json rows = CO_TRY(co_await ask(session, std::move(list)));
  for (const Json& row : rows) ids.insert(text_member(row, "id"));
  co_return ids;
}

Task<Result<>> stage_migrations(SqlSession& session, std::vector<MigrationScript> scripts) {
  if (std::optional<Statement> preparation = session.dialect().before_migrating())
    CO_TRY(co_await session.run(std::move(*preparation)));
  CO_TRY(co_await session.begin(""));
  Statement create{
      fmt::format("CREATE TABLE IF NOT EXISTS {} (id TEXT PRIMARY KEY, name TEXT NOT NULL, "
                  "applied_at TEXT NOT NULL)",
                  record_table)};
  CO_TRY(co_await session.run(std::move(create)));
  const std::set<std::string> applied = CO_TRY(co_await applied_migrations(session));
  for (const MigrationScript& script : scripts) {
    if (!applied.contains(script.id)) CO_TRY(co_await run_script(session, script));
  }
  if (std::optional<Statement> check = session.dialect().check_migrated()) {
    const Json problems = CO_TRY(co_await ask(session, std::move(*check)));
    if (!problems.empty())
      co_return fail("The migration failed: {}", text_member(problems.front(), "problem"));
  }
  co_return Result<>();
}

}  // namespace easel
