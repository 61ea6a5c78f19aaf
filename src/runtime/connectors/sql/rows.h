#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/members.h"
#include "runtime/connectors/datum.h"

namespace easel {

namespace sql_state {
inline constexpr const char* refuses_a_transaction = "25001";
inline constexpr const char* ends_the_transaction = "2D000";  // a procedure that commits
inline constexpr const char* read_only = "25006";
}  // namespace sql_state

// What SQLite's last_insert_rowid() and changes() give.
struct LastWrite {
  std::int64_t row_id = 0;
  std::int64_t changes = 0;

  EASEL_MEMBERS(row_id, changes)
};

struct Statement {
  std::string sql;  // with $1, $2 and so on
  std::vector<Datum> values;
  // So many of the last columns are for the cursor, and no part of a row.
  std::size_t cursor_columns = 0;
  // A user wrote it. Without values, it may then hold several statements.
  bool is_handwritten = false;
  // Easel wrote it around a user's SQL: a raw condition, or a migration.
  bool has_handwritten_part = false;
  // For SQLite: if it would write, it fails with the state `read_only` instead.
  bool may_only_read = false;
  // For SQLite: what it is to see in place of the connection's own. It then gives the new one.
  std::optional<LastWrite> last_write;

  bool may_change_session() const { return is_handwritten || has_handwritten_part; }
};

using Statements = std::vector<Statement>;

// What a statement returned, as JSON text, so that it can reach a reply without being parsed.
struct Rows {
  void append(Rows more);
  std::string to_list() const;
  // For the statements that Easel asks for its own needs.
  Json parse() const;

  std::vector<std::string> objects;
  std::vector<std::string> cursors;  // for each row, a list of its cursor columns
  // Those that scripts see as dates or as bytes. In JSON they look as a Date and a Buffer do.
  std::set<std::string> typed_columns;
  std::optional<LastWrite> last_write;

  EASEL_MEMBERS(objects, cursors, typed_columns, last_write)
};

// Writes the rows of one result. A driver gives each cell as JSON. Columns that share a name must
// agree, since a row can keep only one of them.
class RowWriter {
 public:
  RowWriter(std::vector<std::string> names, std::size_t cursor_columns);

  // `write_cell(column, json)` appends one cell, and returns true if it is a date or bytes.
  template <class WriteCell>
  Result<> add_row(WriteCell write_cell) {
    std::string object = "{";
    std::string cursor;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (column >= openings_.size()) {
        cursor += cursor.empty() ? '[' : ',';
        write_cell(column, cursor);
      } else if (!openings_[column].empty()) {
        object += openings_[column];
        if (write_cell(column, object)) rows_.typed_columns.insert(names_[column]);
      }
    }
    for (const auto& [first, repeated] : repeated_columns_) {
      std::string kept;
      std::string dropped;
      write_cell(first, kept);
      write_cell(repeated, dropped);
      if (kept != dropped) return name_clash(first);
    }
    return finish_row(std::move(object), std::move(cursor));
  }

  Rows take() { return std::move(rows_); }

 private:
  Result<> finish_row(std::string object, std::string cursor);
  Failure name_clash(std::size_t column) const;

  std::vector<std::string> names_;
  std::vector<std::string> openings_;  // `,"name":`, or nothing where the name is repeated
  std::vector<std::pair<std::size_t, std::size_t>> repeated_columns_;
  Rows rows_;
  std::size_t bytes_ = 0;
};

Failure result_too_large();

// For a parsed cell. A database without booleans gives 1 for true.
inline bool is_true_cell(const Json& cell) { return cell == true || cell == 1; }

// Appends bytes as JSON.stringify writes a Buffer.
void append_buffer(std::string& json, std::string_view bytes);

}  // namespace easel
