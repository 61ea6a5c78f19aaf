#pragma once

#include "runtime/connectors/postgres/pg_types.h"
#include "runtime/connectors/sql/rows.h"

struct pg_result;

namespace easel {

// Turns one statement's results into rows. A connection cannot ask about a type while they still
// come, so the rows of a result with a type that it has not met wait here as text.
class PgRowReader {
 public:
  // `types` must outlive it. `first` gives the columns.
  PgRowReader(const PgTypes& types, const pg_result* first, std::size_t cursor_columns);

  // Takes the only row of `result`.
  Result<> add(const pg_result* result);

  // These must be learnt before finish().
  const std::set<unsigned>& unknown_types() const { return unknown_types_; }
  Result<Rows> finish();

 private:
  void find_types();
  bool write_cell(std::size_t column, std::optional<std::string_view> text, std::string& json);

  const PgTypes& types_;
  std::vector<unsigned> oids_;
  std::vector<PgType> column_types_;
  std::set<unsigned> unknown_types_;
  std::vector<std::optional<std::string>> waiting_cells_;
  std::size_t waiting_bytes_ = 0;
  RowWriter writer_;
};

}  // namespace easel
