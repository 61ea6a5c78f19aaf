#pragma once

#include <span>

#include "runtime/connectors/sql/dialect.h"
#include "runtime/connectors/sql/query.h"

namespace easel {

// Writes the parts of one statement. Every name is quoted and every value is bound.
class SqlWriter {
 public:
  // A column, or a place inside one that holds JSON.
  struct Attribute {
    std::string column;  // quoted
    JsonPath path;
    const Column* known = nullptr;  // null if no table has it

    // Null for a place inside JSON.
    const Column* whole_column() const { return path.empty() ? known : nullptr; }
  };

  // A table of the statement, under the name that qualifies its columns.
  struct Table {
    std::string_view name;
    const TableInfo* info;
  };

  // The arguments must outlive the writer.
  SqlWriter(const Dialect& dialect, const std::string& table, const TableInfo& info,
            std::span<const Join> joins = {});

  // The main table comes first.
  std::span<const Table> tables() const { return tables_; }
  const Table* find_table(std::string_view name) const;

  // From `sku`, `items.sku`, `meta.size` or `lines[0].sku`.
  Result<Attribute> attribute(std::string_view text) const;
  Attribute own_column(const std::string& name) const;

  std::string expression(const Attribute& attribute, Dialect::JsonAs as);
  // The same, where it is sorted.
  std::string sorted(const Attribute& attribute);
  // A column of the main table with `amount` added. Null counts as 0.
  std::string added_to(const std::string& name, const std::string& amount) const;
  // "TRUE" for an empty list.
  Result<std::string> condition(const Filters& filters);
  // The table with its joins.
  Result<std::string> from();

  std::string bind(Datum value) { return bindings_.add(std::move(value)); }
  Result<std::string> bind_for(const Column* column, Datum value);
  // With the cast that a comparison with the column needs.
  std::string bind_compared(const Column* column, Datum value, Purpose purpose = Purpose::ordering);

  bool has_raw_condition() const { return has_raw_condition_; }
  Statement finish(std::string sql);

 private:
  struct Relation;

  // Defined in writer_conditions.cc.
  static const Relation* find_relation(std::string_view name);
  Result<std::string> term(const Filter& filter);
  Result<std::string> comparison(const std::string& name, const Attribute& left,
                                 const Operand& right);
  Result<std::string> list_test(const std::string& name, const Attribute& left, const Datum& list);
  Result<std::string> compare_with_value(const Relation& relation, const Attribute& left,
                                         const Datum& value);
  Result<std::string> between(const Attribute& left, Datum low, Datum high);
  std::string compare_attributes(const Relation& relation, const Attribute& left,
                                 const Attribute& right);
  Result<std::string> column_is_in(const Attribute& left, std::vector<Datum> members);
  std::string is_in(const std::string& subject, const std::vector<Datum>& members,
                    const std::string& cast);
  Column compared_column(const Attribute& attribute, bool is_against_time) const;

  // Defined in writer_json_paths.cc.
  std::string order_path(const char* symbol, const Attribute& left, const Datum& value);
  std::string path_is_in(const Attribute& left, std::span<const Datum> members);
  std::string path_is_not_in(const Attribute& left, std::span<const Datum> members);
  std::string compare_paths(const char* symbol, Purpose purpose, const Attribute& left,
                            const Attribute& right);

  const Dialect& dialect_;
  const std::string& table_;
  std::span<const Join> joins_;
  std::vector<Table> tables_;
  Bindings bindings_;
  bool has_raw_condition_ = false;
};

}  // namespace easel
