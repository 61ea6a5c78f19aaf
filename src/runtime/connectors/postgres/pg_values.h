// Between Easel's values and PostgreSQL's text format.

#pragma once

#include "runtime/connectors/postgres/pg_types.h"
#include "runtime/connectors/sql/rows.h"

namespace easel {

// Appends a cell as JSON. True if it is, or holds, a date or bytes.
bool append_pg_value(const PgTypes& types, const PgType& type, std::string_view text,
                     std::string& json);

// A value that is not null, for a parameter of the type.
Result<std::string> encode_pg_value(const PgTypes& types, const PgType& type, const Datum& value);

// For each value, the type that it must be given, or 0 to let the server deduce one. Only a bare
// `SELECT $1` needs one, since the server would take it for text.
std::vector<unsigned> stated_pg_types(const Statement& statement);

}  // namespace easel
