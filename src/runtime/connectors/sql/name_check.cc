#include "runtime/connectors/sql/name_check.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "runtime/connectors/sql/schema.h"

namespace easel {
namespace {

using Names = std::vector<std::string>;

constexpr std::int64_t bound_values_max = 1000;

std::string lack_of(const char* noun, const std::string& name, const Names& candidates,
                    std::string_view place = "") {
  const std::string lack = fmt::format("no {} \"{}\"{}", noun, shorten(name, 80), place);
  if (candidates.empty()) return lack + ". Make it with save_migration.";
  return fmt::format("{}. The nearest is \"{}\". Use that, or add it with save_migration.", lack,
                     nearest(name, candidates, 1).front());
}

// A statement that plans the SQL without running it. Nothing for SQL that may be more than one
// query.
std::optional<Statement> explaining(const std::string& sql) {
  static const RE2 query(R"((?is)\s*(select|insert|update|delete|with)\b[^;]*;?\s*)");
  static const RE2 mark(R"(\$(\d+))");
  if (!RE2::FullMatch(sql, query)) return std::nullopt;
  std::int64_t count = 0;
  re2::StringPiece rest(sql);
  for (std::int64_t number = 0; RE2::FindAndConsume(&rest, mark, &number);)
    count = std::max(count, number);
  if (count > bound_values_max) return std::nullopt;
  return Statement{
      .sql = "EXPLAIN " + sql, .values = std::vector<Datum>(count), .is_handwritten = true};
}

class NameChecker {
 public:
  explicit NameChecker(SqlDatabase& database) : session_(database) {}

  Task<Result<NameReport>> check_all(std::vector<NameProbe> probes) {
    tables_ = CO_TRY(co_await table_names(session_));
    std::vector<std::string> gaps;
    for (const NameProbe& probe : probes) {
      auto checking = probe.sql ? check_sql(*probe.sql) : check_name(probe.table, probe.column);
      gaps.push_back(CO_TRY(co_await checking));
    }
    co_return NameReport{columns_, std::move(gaps)};
  }

 private:
  Task<Result<Names>> columns_of(std::string table) {
    if (!columns_.contains(table)) {
      Names listed = CO_TRY(co_await column_names(session_, table));
      columns_[table] = std::move(listed);
    }
    co_return columns_[table];
  }

  // The lists leave out hidden columns, and letter case may not count. So the database decides.
  Task<Result<std::string>> check_name(std::string table, std::string column) {
    const Names columns = CO_TRY(co_await columns_of(table));
    if (column.empty() ? !columns.empty()
                       : columns.empty() || std::ranges::count(columns, column) > 0)
      co_return "";
    const std::string selected = column.empty() ? "1" : "probed." + quote_name(column);
    const std::string gap = CO_TRY(co_await check_sql(
        fmt::format("SELECT {} FROM {} AS probed", selected, quote_table(table))));
    if (gap.empty()) co_return "";
    co_return column.empty()
        ? lack_of("table", table, tables_)
        : lack_of("column", column, columns, fmt::format(" in the table \"{}\"", table));
  }

  // Any other refusal may come of the missing values, and so proves nothing.
  Task<Result<std::string>> check_sql(std::string sql) {
    static const RE2 no_column(
        R"re((?:no such column: |has no column named )(\S+)|column "?([^" ]+)[^\n]* does not exist)re");
    static const RE2 no_table(R"re(no such table: (\S+)|relation "([^"]+)" does not exist)re");
    std::optional<Statement> statement = explaining(sql);
    if (!statement) co_return "";
    const Result<Rows> planned = co_await session_.run(std::move(*statement));
    if (planned) co_return "";
    const std::string refusal = planned.error().with_cause();
    std::string in_sqlite;
    std::string in_postgres;
    if (RE2::PartialMatch(refusal, no_column, &in_sqlite, &in_postgres)) {
      Names candidates;
      for (const std::string& table : tables_) {
        if (to_lower(sql).contains(to_lower(table)))
          std::ranges::move(CO_TRY(co_await columns_of(table)), std::back_inserter(candidates));
      }
      const std::string name = in_sqlite + in_postgres;
      co_return lack_of("column", name.substr(name.rfind('.') + 1), candidates);
    }
    co_return RE2::PartialMatch(refusal, no_table, &in_sqlite, &in_postgres)
        ? lack_of("table", in_sqlite + in_postgres, tables_)
        : "";
  }

  SqlSession session_;
  Names tables_;
  std::map<std::string, Names> columns_;
};

}  // namespace

Task<Result<NameReport>> check_names(SqlDatabase& database, std::vector<NameProbe> probes) {
  NameChecker checker(database);
  co_return co_await checker.check_all(std::move(probes));
}

}  // namespace easel
