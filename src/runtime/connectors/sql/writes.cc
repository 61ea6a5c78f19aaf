#include "runtime/connectors/sql/writes.h"

#include "base/limits.h"
#include "base/text.h"
#include "runtime/connectors/sql/writer.h"

namespace easel {
namespace {

bool have_same_form(const Record& left, const Record& right) {
  return std::ranges::equal(left, right, [](const Assignment& one, const Assignment& other) {
    return one.column == other.column && one.is_counter == other.is_counter;
  });
}

Result<std::string> conflict_clause(const SqlWriter& writer, const Record& form,
                                    const OnConflict& conflict) {
  std::vector<std::string> target;
  for (const std::string& name : conflict.target) {
    const auto given = std::ranges::find(form, name, &Assignment::column);
    if (given == form.end())
      return fail("every row needs a value for \"{}\", which onConflict.target names", name);
    if (given->is_counter)
      return fail("\"{}\" is in onConflict.target, so it cannot be a counter", name);
    target.push_back(quote_name(name));
  }
  const std::string opening = fmt::format(" ON CONFLICT ({}) DO ", join(target, ", "));
  if (conflict.ignores) return opening + "NOTHING";

  std::vector<std::string> updates;
  for (const auto& [column, value, is_counter] : form) {
    const bool is_wanted = conflict.update.empty()
                               ? std::ranges::count(conflict.target, column) == 0
                               : std::ranges::count(conflict.update, column) > 0;
    const std::string proposed = "excluded." + quote_name(column);
    if (is_wanted)
      updates.push_back(fmt::format("{} = {}", quote_name(column),
                                    is_counter ? writer.added_to(column, proposed) : proposed));
  }
  // With nothing to change it still has to update, or the row would not be returned.
  if (updates.empty()) updates.push_back(fmt::format("{0} = excluded.{0}", target.front()));
  return opening + "UPDATE SET " + join(updates, ", ");
}

// The records have the same form.
Result<Statement> insert_statement(SqlWriter writer, const TableInfo& info,
                                   std::span<Record> records,
                                   const std::optional<OnConflict>& conflict) {
  const Record& form = records.front();
  const std::string ending =
      (conflict ? TRY(conflict_clause(writer, form, *conflict)) : "") + " RETURNING *";
  if (form.empty())
    return writer.finish(
        fmt::format("INSERT INTO {} DEFAULT VALUES{}", TRY(writer.from()), ending));

  std::vector<std::string> names;
  names.reserve(form.size());
  for (const Assignment& assignment : form) names.push_back(quote_name(assignment.column));
  std::vector<std::string> rows;
  for (Record& record : records) {
    std::vector<std::string> marks;
    for (Assignment& assignment : record)
      marks.push_back(
          TRY(writer.bind_for(info.find(assignment.column), std::move(assignment.value))));
    rows.push_back(fmt::format("({})", join(marks, ", ")));
  }
  return writer.finish(fmt::format("INSERT INTO {} ({}) VALUES {}{}", TRY(writer.from()),
                                   join(names, ", "), join(rows, ", "), ending));
}

// SQLite has no DEFAULT for one cell, so a statement takes only neighbours with the same columns.
std::span<Record> next_batch(std::span<Record> records) {
  const Record& form = records.front();
  const std::size_t most =
      std::min(records.size(), form.empty() ? 1 : limits::insert_batch_values_max / form.size());
  std::size_t count = 1;
  while (count < most && have_same_form(form, records[count])) ++count;
  return records.first(count);
}

}  // namespace

Task<Result<Statements>> prepare_insert(SqlSession& session, std::string table,
                                        std::vector<Record> records,
                                        std::optional<OnConflict> on_conflict) {
  const auto info = CO_TRY(co_await session.table(table));
  std::vector<Statement> statements;
  for (std::span<Record> rest = records; !rest.empty();) {
    const std::span<Record> batch = next_batch(rest);
    statements.push_back(
        CO_TRY(insert_statement({session.dialect(), table, *info}, *info, batch, on_conflict)));
    rest = rest.subspan(batch.size());
  }
  co_return statements;
}

Task<Result<Statements>> prepare_update(SqlSession& session, std::string table, Filters filters,
                                        Record changes) {
  if (changes.empty()) co_return Statements();
  const auto info = CO_TRY(co_await session.table(table));
  SqlWriter writer(session.dialect(), table, *info);
  std::vector<std::string> updates;
  std::vector<std::string> differences;
  for (const auto& [name, value, is_counter] : changes) {
    const Column* column = info->find(name);
    const auto new_value = [&]() -> Result<std::string> {
      const std::string mark = TRY(writer.bind_for(column, value));
      return is_counter ? writer.added_to(name, mark) : mark;
    };
    updates.push_back(fmt::format("{} = {}", quote_name(name), CO_TRY(new_value())));
    // Bound a second time, since PostgreSQL may deduce another type here.
    if (!info->primary_key.empty())
      differences.push_back(
          session.dialect().differs(column, quote_name(name), CO_TRY(new_value())));
  }
  std::string condition = CO_TRY(writer.condition(filters));
  if (!differences.empty()) condition += fmt::format(" AND ({})", join(differences, " OR "));
  co_return Statements(
      1, writer.finish(fmt::format("UPDATE {} SET {} WHERE {} RETURNING *", quote_table(table),
                                   join(updates, ", "), condition)));
}

Task<Result<Statements>> prepare_delete(SqlSession& session, std::string table, Filters filters) {
  const auto info = CO_TRY(co_await session.table(table));
  SqlWriter writer(session.dialect(), table, *info);
  const std::string condition = CO_TRY(writer.condition(filters));
  co_return Statements(1, writer.finish(fmt::format("DELETE FROM {} WHERE {} RETURNING *",
                                                    quote_table(table), condition)));
}

}  // namespace easel
