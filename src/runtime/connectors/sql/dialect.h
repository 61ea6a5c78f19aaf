#pragma once

#include <span>
#include <variant>

#include "runtime/connectors/sql/rows.h"

namespace easel {

struct Column {
  std::string name;
  std::string type;  // as declared, in lower case
  bool is_nullable = true;
  // PostgreSQL's alone: the type behind any domains, and its pg_type.typcategory.
  std::string base_type;
  std::string category;
};

// Empty for a table that does not exist. The statement that follows then gets the real error.
struct TableInfo {
  const Column* find(std::string_view name) const;

  std::vector<Column> columns;
  std::vector<std::string> primary_key;
};

// A key, or an index into a list.
using JsonPath = std::vector<std::variant<std::string, std::size_t>>;

// Collects a statement's values.
struct Bindings {
  // Gives the placeholder.
  std::string add(Datum value) {
    values.push_back(std::move(value));
    return fmt::format("${}", values.size());
  }

  std::vector<Datum> values;
};

// A value that is only compared with a column need not be one that the column can hold.
enum class Purpose {
  storing,
  matching,  // equal or not
  ordering,  // greater or less
  sorting,
};

// The SQL of the lowest and the highest value that a test lets through. "" is no bound.
struct Bounds {
  std::string low;
  std::string high;
};

// A sorted read that needs only its first rows.
struct FirstRows {
  std::string source;  // FROM and WHERE
  std::string count;
  bool is_descending = false;
};

// Where databases differ. The SQL builder writes all the rest in the same way for each.
class Dialect {
 public:
  enum class JsonAs {
    text,
    number,         // also from text that spells one, and otherwise null
    strict_number,  // null for text
    value,
  };
  enum class Holds { numbers, times, documents, other };

  virtual ~Dialect() = default;

  virtual std::string begin(std::string_view isolation) const = 0;
  // True if it numbers its transactions, and can say later what became of one.
  virtual bool tracks_transactions() const = 0;
  // True where one writer works at a time, so that writes gain by sharing a commit.
  virtual bool shares_commits() const { return false; }
  virtual Holds holds(const Column& column) const = 0;
  // The column as it is to be taken where the other side of a comparison is a time.
  virtual Column as_time(const Column& column) const = 0;
  // A value as this column stores it. Fails where the database would silently keep a wrong one.
  virtual Result<Datum> fit(const Column& column, Datum value, Purpose purpose) const = 0;
  // The type to cast these values to, where the column's own would refuse one. Otherwise "".
  virtual std::string wider_type(const Column& column, std::span<const Datum> values,
                                 Purpose purpose) const = 0;
  // The column, which `sql` names, in the form in which its values compare and sort.
  virtual std::string for_comparing(const Column& column, const std::string& sql,
                                    Purpose purpose) const = 0;
  // Where that form hides the column from its index, these give a looser test that the index can
  // serve, with " AND " after it. Otherwise they give "".
  virtual std::string index_hint(const Column&, const std::string&, const Bounds&) const {
    return "";
  }
  virtual std::string sort_hint(const Column&, const std::string&, const FirstRows&) const {
    return "";
  }
  // The result of `sql`, rounded as the column's type asks.
  virtual std::string rounded_for(const Column& column, const std::string& sql) const = 0;

  virtual std::string json_path(const std::string& column, const JsonPath& path, JsonAs as,
                                Bindings& bindings) const = 0;
  virtual std::string is_in(const std::string& left, const std::string& json_list) const = 0;
  virtual std::string like_ignoring_case(const std::string& left,
                                         const std::string& pattern) const = 0;
  // True also where just one of the two is null.
  virtual std::string differs(const Column* column, const std::string& left,
                              const std::string& right) const = 0;
  // A form of the expression that loses nothing on its way through a cursor.
  virtual std::string for_cursor(const std::string& expression) const = 0;
  // Nothing for a value that no cursor of this database holds.
  virtual std::optional<Datum> from_cursor(const Json& value) const = 0;

  // Each gives `name` for the user's tables and views.
  virtual Statement list_tables() const = 0;
  // `name, type, nullable, default, key` in order; `key` is the place in the primary key, or 0.
  virtual Statement list_columns(const std::string& table) const = 0;
  // `columns, refTable, refColumns`
  virtual Statement list_foreign_keys(const std::string& table) const = 0;
  // `name, columns, unique`
  virtual Statement list_indexes(const std::string& table) const = 0;

  // Runs on a connection of its own, before the transaction of a migration begins.
  virtual std::optional<Statement> before_migrating() const = 0;
  // Runs a migration's script so that it cannot end the transaction around it.
  virtual std::vector<Statement> migrate(const std::string& script) const = 0;
  // Gives a row, with a `problem`, for each fault that the migrations have left.
  virtual std::optional<Statement> check_migrated() const = 0;
};

std::string quote_name(std::string_view name);
// `table` or `schema.table`
std::string quote_table(std::string_view table);

}  // namespace easel
