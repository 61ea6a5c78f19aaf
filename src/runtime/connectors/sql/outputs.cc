#include "runtime/connectors/sql/outputs.h"

#include "base/text.h"

namespace easel {
namespace {

using Table = SqlWriter::Table;

class OutputWriter {
 public:
  explicit OutputWriter(SqlWriter& writer) : writer_(writer), main_(writer.tables().front()) {}

  Result<std::vector<std::string>> write(std::span<const std::string> entries) {
    if (writer_.tables().size() > 1) TRY(reserve_names(entries));
    for (const std::string& entry : entries) {
      const auto [text, alias] = split_alias(entry, *main_.info);
      if (!is_star(text)) {
        TRY(add_attribute(text, alias));
      } else if (const auto tables = tables_of(text);
                 writer_.tables().size() > 1 && !tables.empty()) {
        for (const Table& table : tables) add_all_of(table);
      } else {
        outputs_.push_back(text == "*" ? "*" : quote_table(text.substr(0, text.size() - 2)) + ".*");
      }
    }
    return std::move(outputs_);
  }

 private:
  static bool is_star(std::string_view text) { return text == "*" || text.ends_with(".*"); }

  std::span<const Table> tables_of(std::string_view star) const {
    if (star == "*") return writer_.tables();
    star.remove_suffix(2);
    const Table* table = writer_.find_table(star.substr(star.rfind('.') + 1));
    return {table, table == nullptr ? 0U : 1U};
  }

  // The main table's columns and the listed ones go first, wherever they stand in the list.
  Result<> reserve_names(std::span<const std::string> entries) {
    for (const std::string& entry : entries) {
      const auto [text, alias] = split_alias(entry, *main_.info);
      if (is_star(text)) {
        has_all_of_main_ |= tables_of(text).data() == &main_;
      } else if (!alias.empty()) {
        taken_.emplace(alias);
      } else if (const Column* column = TRY(writer_.attribute(text)).whole_column()) {
        taken_.insert(column->name);
      }
    }
    if (!has_all_of_main_) return {};
    for (const Column& column : main_.info->columns) taken_.insert(column.name);
    return {};
  }

  void add_all_of(const Table& table) {
    const std::string qualifier = quote_name(table.name) + ".";
    if (&table == &main_ || table.info->columns.empty()) {
      outputs_.push_back(qualifier + "*");
      return;
    }
    for (const Column& column : table.info->columns) {
      const bool is_free = taken_.insert(column.name).second;
      const std::string name =
          is_free ? column.name : fmt::format("{}.{}", table.name, column.name);
      outputs_.push_back(
          fmt::format("{}{} AS {}", qualifier, quote_name(column.name), quote_name(name)));
    }
  }

  Result<> add_attribute(std::string_view text, std::string_view alias) {
    const SqlWriter::Attribute attribute = TRY(writer_.attribute(text));
    const Column* column = attribute.whole_column();
    const Column* same_named =
        has_all_of_main_ && column != nullptr ? main_.info->find(column->name) : nullptr;
    const bool is_name_taken = same_named != nullptr && same_named != column;
    if (alias.empty() && (is_name_taken || !attribute.path.empty())) alias = text;

    const std::string sql = writer_.expression(attribute, Dialect::JsonAs::text);
    outputs_.push_back(alias.empty() ? sql : fmt::format("{} AS {}", sql, quote_name(alias)));
    return {};
  }

  SqlWriter& writer_;
  const Table& main_;
  bool has_all_of_main_ = false;
  std::set<std::string> taken_;
  std::vector<std::string> outputs_;
};

}  // namespace

std::pair<std::string_view, std::string_view> split_alias(std::string_view entry,
                                                          const TableInfo& info) {
  const std::size_t at =
      info.find(entry) != nullptr ? std::string::npos : to_lower(entry).rfind(" as ");
  if (at == std::string::npos) return {trim(entry), ""};
  return {trim(entry.substr(0, at)), trim(entry.substr(at + 4))};
}

Result<std::vector<std::string>> write_outputs(SqlWriter& writer,
                                               std::span<const std::string> columns) {
  static const std::array<std::string, 1> all = {"*"};
  return OutputWriter(writer).write(columns.empty() ? all : columns);
}

}  // namespace easel
