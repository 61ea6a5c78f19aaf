// Names: tables, columns and paths into JSON.
#include "runtime/connectors/sql/writer.h"

#include <charconv>

#include "base/text.h"

namespace easel {
namespace {

// From `.size`, `[0].sku` and the like.
Result<JsonPath> parse_path(std::string_view text) {
  JsonPath path;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(".[", 1), text.size());
    const std::string_view step = text.substr(1, end - 1);
    std::size_t index = 0;
    const auto [after_index, error] = std::from_chars(step.begin(), step.end(), index);
    if (text.front() == '.' && !step.empty() && !step.contains('"')) {
      path.emplace_back(std::string(step));
    } else if (error == std::errc() && std::string_view(after_index, step.end()) == "]") {
      path.emplace_back(index);
    } else {
      return fail("\"{}\" is not a step of a JSON path", shorten(text, 60));
    }
    text.remove_prefix(end);
  }
  return path;
}

std::string_view without_schema(std::string_view table) {
  const auto [schema, name] = split_once(table, '.');
  return name.empty() ? schema : name;
}

}  // namespace

SqlWriter::SqlWriter(const Dialect& dialect, const std::string& table, const TableInfo& info,
                     std::span<const Join> joins)
    : dialect_(dialect), table_(table), joins_(joins), tables_{{without_schema(table), &info}} {
  for (const Join& join : joins) {
    tables_.push_back(
        {join.alias.empty() ? without_schema(join.table) : join.alias, join.info.get()});
  }
}

const SqlWriter::Table* SqlWriter::find_table(std::string_view name) const {
  const auto found = std::ranges::find(tables_, name, &Table::name);
  return found == tables_.end() ? nullptr : &*found;
}

SqlWriter::Attribute SqlWriter::own_column(const std::string& name) const {
  const Table& own = tables_.front();
  return {quote_name(own.name) + "." + quote_name(name), {}, own.info->find(name)};
}

Result<SqlWriter::Attribute> SqlWriter::attribute(std::string_view text) const {
  if (trim(text).empty()) return fail("a column's name is blank");
  std::span<const Table> candidates = tables_;
  const auto find_column = [&](std::string_view name) -> const Column* {
    for (const Table& table : candidates) {
      if (const Column* column = table.info->find(name)) return column;
    }
    return nullptr;
  };

  // A column whose own name has a dot takes priority over `table.column` and over a JSON path.
  std::string qualifier;
  const auto [first, rest] = split_once(text, '.');
  const Table* table = rest.empty() ? nullptr : find_table(first);
  if (table != nullptr && find_column(text) == nullptr) {
    qualifier = quote_name(first) + ".";
    candidates = std::span(table, 1);
    text = rest;
  }
  const std::size_t end =
      find_column(text) != nullptr ? text.size() : std::min(text.find_first_of(".["), text.size());
  const std::string_view name = text.substr(0, end);
  return Attribute{qualifier + quote_name(name), TRY(parse_path(text.substr(end))),
                   find_column(name)};
}

std::string SqlWriter::expression(const Attribute& attribute, Dialect::JsonAs as) {
  return attribute.path.empty()
             ? attribute.column
             : dialect_.json_path(attribute.column, attribute.path, as, bindings_);
}

std::string SqlWriter::sorted(const Attribute& attribute) {
  const Column* column = attribute.whole_column();
  return column == nullptr ? expression(attribute, Dialect::JsonAs::value)
                           : dialect_.for_comparing(*column, attribute.column, Purpose::sorting);
}

std::string SqlWriter::added_to(const std::string& name, const std::string& amount) const {
  const Attribute counter = own_column(name);
  const std::string sum = fmt::format("COALESCE({}, 0) + {}", counter.column, amount);
  return counter.known == nullptr ? sum : dialect_.rounded_for(*counter.known, sum);
}

Result<std::string> SqlWriter::from() {
  std::string sql = quote_table(table_);
  for (const Join& join : joins_) {
    const std::string alias = join.alias.empty() ? "" : " AS " + quote_name(join.alias);
    sql += fmt::format(" {} JOIN {}{} ON {}", to_upper(join.type), quote_table(join.table), alias,
                       TRY(condition(join.on)));
  }
  return sql;
}

Result<std::string> SqlWriter::bind_for(const Column* column, Datum value) {
  return bind(column == nullptr ? std::move(value)
                                : TRY(dialect_.fit(*column, std::move(value), Purpose::storing)));
}

std::string SqlWriter::bind_compared(const Column* column, Datum value, Purpose purpose) {
  const std::string type =
      column == nullptr ? "" : dialect_.wider_type(*column, std::span(&value, 1), purpose);
  const std::string mark = bind(std::move(value));
  return type.empty() ? mark : mark + "::" + type;
}

Statement SqlWriter::finish(std::string sql) {
  return {.sql = std::move(sql),
          .values = std::move(bindings_.values),
          .has_handwritten_part = has_raw_condition_};
}

}  // namespace easel
