#pragma once

#include "connectors/sql/dialect.h"
#include "connectors/sql/query.h"

namespace easel {

// Writes the parts of one statement. Every name is quoted and every value is bound.
class SqlWriter {
 public:
  // A column, or a place inside one that holds JSON.
  struct Attribute {
    std::string column;  // quoted
    JsonPath path;
    const Column* known = nullptr;  // if it is a column of the main table
  };

  // The arguments must outlive the writer.
  SqlWriter(const Dialect& dialect, const std::string& table, const TableInfo& info,
            std::span<const Join> joins = {})
      : dialect_(dialect), table_(table), info_(info), joins_(joins) {}

  // From `sku`, `items.sku`, `meta.size` or `lines[0].sku`.
  Result<Attribute> attribute(std::string_view text) const;
  Attribute own_column(const std::string& name) const;
  std::string expression(const Attribute& attribute, Dialect::JsonAs as);
  // The same, where it is compared or sorted.
  std::string compared(const Attribute& attribute, Dialect::JsonAs as);
  // A column of the main table with `amount` added. Null counts as 0.
  std::string added_to(const std::string& name, const std::string& amount) const;

  // "TRUE" for an empty list.
  Result<std::string> condition(const Filters& filters);
  // The table with its joins.
  Result<std::string> from();

  std::string bind(Datum value) { return bindings_.add(std::move(value)); }
  Result<std::string> bind_for(const Column* column, Datum value);
  Statement finish(std::string sql) { return {std::move(sql), std::move(bindings_.values)}; }

 private:
  bool is_table(std::string_view name) const;
  std::string_view own_name() const;
  Result<std::string> term(const Filter& filter);
  Result<std::string> comparison(const std::string& name, const Attribute& left,
                                 const Operand& right);
  Result<std::string> list_test(const std::string& name, const Attribute& left, const Datum& list);
  Result<Datum> comparable(const Attribute& left, Datum value) const;
  // What follows the placeholder of values that are compared with `left`: a cast, or nothing.
  std::string cast_for(const Attribute& left, std::span<const Datum> values) const;

  const Dialect& dialect_;
  const std::string& table_;
  const TableInfo& info_;
  std::span<const Join> joins_;
  Bindings bindings_;
};

}  // namespace easel
