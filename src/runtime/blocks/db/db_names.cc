#include "runtime/blocks/db/db_names.h"

#include <set>

#include "base/text.h"
#include "model/schema/schema.h"

namespace easel {
namespace {

bool is_spelt_out(const std::string& name) {
  return !name.empty() && !is_computed_text(name) && !name.contains("{{");
}

struct NameFinder {
  // A dot may start a JSON path or end a table's name, so such a name is left alone.
  void add_column(const std::string& field, const Json& name) {
    if (name.is_string() && is_word(plain_text(name), "_ ") &&
        !to_lower(plain_text(name)).contains(" as "))
      names.push_back({field, table, std::string(trim(plain_text(name)))});
  }

  void add_columns(const std::string& field, const Json& list) {
    for (const Json& name : list) add_column(field, name);
  }

  void add_conditions(const std::string& field, const Json& conditions) {
    for (std::size_t i = 0; conditions.is_array() && i < conditions.size(); ++i) {
      const std::string place = fmt::format("{}[{}]", field, i);
      const Json& entry = conditions[i];
      add_conditions(place + ".group", member(entry, "group"));
      add_column(place + ".attribute", member(entry, "attribute"));
      for (const char* side : {"attribute", "value"}) {
        if (text_member(member(entry, side), "kind") == "column")
          add_column(place + "." + side, member(entry.at(side), "value"));
      }
    }
  }

  void add_written(const Json& payload) {
    if (text_member(payload, "source") != "raw") return;
    const Json& value = member(payload, "value");
    std::set<std::string> columns;
    for (const Json& row : value.is_array() ? value : Json::array({value})) {
      if (!row.is_object()) continue;
      for (const auto& [column, cell] : row.items()) columns.insert(column);
    }
    add_columns("data.value", columns);
  }

  std::string table;
  std::vector<SqlName> names;
};

}  // namespace

std::vector<SqlName> sql_names_in(const Json& data) {
  NameFinder finder{text_member(data, "tableName")};
  for (const Json& join : member(data, "joins")) {
    if (is_spelt_out(text_member(join, "table")))
      finder.names.push_back({"joins", text_member(join, "table")});
  }
  if (!is_spelt_out(finder.table)) return finder.names;
  finder.names.push_back({"tableName", finder.table});
  if (!member(data, "joins").empty()) return finder.names;

  finder.add_conditions("conditions", member(data, "conditions"));
  finder.add_columns("columns", member(data, "columns"));
  finder.add_columns("keys", member(data, "keys"));
  for (const char* list : {"target", "update"})
    finder.add_columns("onConflict", member(member(data, "onConflict"), list));
  if (!flag_member(data, "useParam")) finder.add_written(member(data, "data"));
  // A sort may name an alias from `columns`, so it is checked only where there are no `columns`.
  if (!member(data, "columns").empty()) return finder.names;
  const Json& sort = member(data, "sort");
  for (const Json& key : sort.is_array() ? sort : Json::array({sort}))
    finder.add_column("sort", member(key, "attribute"));
  return finder.names;
}

bool gives_whole_rows(const Json& data) {
  const Json& columns = member(data, "columns");
  return member(data, "joins").empty() && (columns.empty() || columns == Json::array({"*"}));
}

}  // namespace easel
