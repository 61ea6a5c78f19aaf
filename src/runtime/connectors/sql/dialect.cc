#include "runtime/connectors/sql/dialect.h"

#include "base/text.h"

namespace easel {

const Column* TableInfo::find(std::string_view name) const {
  auto found = std::ranges::find(columns, name, &Column::name);
  // SQLite ignores the case of a name.
  if (found == columns.end()) {
    found = std::ranges::find_if(
        columns, [&](const Column& column) { return equals_ignoring_case(column.name, name); });
  }
  return found == columns.end() ? nullptr : &*found;
}

std::string quote_name(std::string_view name) {
  return '"' + replace_all(name, "\"", "\"\"") + '"';
}

std::string quote_table(std::string_view table) {
  const auto [schema, name] = split_once(table, '.');
  return name.empty() ? quote_name(table) : quote_name(schema) + "." + quote_name(name);
}

}  // namespace easel
