#pragma once

#include "connectors/sql/dialect.h"

namespace easel {

// SQLite stores any value in any column. Easel goes by the declared type, so that a table gives the
// same results as its like in PostgreSQL.
struct DeclaredType {
  enum class Kind { other, boolean, integer, real, decimal, json, instant };

  explicit DeclaredType(std::string_view declaration);

  Kind kind = Kind::other;
  std::optional<int> scale;  // the 2 of NUMERIC(10, 2)
};

Result<Datum> fit_to_sqlite(const Column& column, Datum value, Purpose purpose);

}  // namespace easel
