#pragma once

#include "runtime/connectors/sql/dialect.h"

namespace easel {

// SQLite stores any value in any column. Easel goes by the declared type, so that a table gives the
// same results as the same table in PostgreSQL.
struct DeclaredType {
  enum class Kind {
    other,
    boolean,
    integer,
    real,
    decimal,
    json,
    instant,  // with a zone, and read as a Date
    time,     // without one, and read as it is stored
  };

  explicit DeclaredType(std::string_view declaration);

  bool holds_times() const { return kind == Kind::instant || kind == Kind::time; }

  Kind kind = Kind::other;
  bool has_typed_members = false;  // a list of dates or of bytes
  std::optional<int> scale;        // the 2 of NUMERIC(10, 2)
};

// One spelling for all texts of the same JSON value. Other text counts as a JSON string.
std::string canonical_json(std::string_view text);

Result<Datum> fit_to_sqlite(const Column& column, Datum value, Purpose purpose);

}  // namespace easel
