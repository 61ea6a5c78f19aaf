// Names: tables, columns and paths into JSON.
#include "connectors/sql/writer.h"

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

}  // namespace

std::string_view SqlWriter::own_name() const {
  const auto [schema, name] = split_once(table_, '.');
  return name.empty() ? schema : name;
}

bool SqlWriter::is_table(std::string_view name) const {
  return name == own_name() || std::ranges::any_of(joins_, [&](const Join& join) {
           return join.alias.empty()
                      ? join.table == name || split_once(join.table, '.').second == name
                      : join.alias == name;
         });
}

SqlWriter::Attribute SqlWriter::own_column(const std::string& name) const {
  return {quote_name(own_name()) + "." + quote_name(name), {}, info_.find(name)};
}

Result<SqlWriter::Attribute> SqlWriter::attribute(std::string_view text) const {
  if (trim(text).empty()) return fail("a column's name is blank");
  std::string_view qualifier;
  if (const auto [first, rest] = split_once(text, '.');
      !rest.empty() && is_table(first) && info_.find(text) == nullptr) {
    qualifier = first;
    text = rest;
  }
  // A column whose own name has a dot goes before a path.
  const std::size_t end =
      info_.find(text) != nullptr ? text.size() : std::min(text.find_first_of(".["), text.size());
  const std::string_view name = text.substr(0, end);
  const bool is_own = qualifier.empty() || qualifier == own_name();
  return Attribute{(qualifier.empty() ? "" : quote_name(qualifier) + ".") + quote_name(name),
                   TRY(parse_path(text.substr(end))), is_own ? info_.find(name) : nullptr};
}

std::string SqlWriter::expression(const Attribute& attribute, Dialect::JsonAs as) {
  return attribute.path.empty()
             ? attribute.column
             : dialect_.json_path(attribute.column, attribute.path, as, bindings_);
}

std::string SqlWriter::compared(const Attribute& attribute, Dialect::JsonAs as) {
  if (attribute.known == nullptr || !attribute.path.empty()) return expression(attribute, as);
  return dialect_.for_comparing(*attribute.known, attribute.column);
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

}  // namespace easel
