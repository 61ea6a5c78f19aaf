#pragma once

#include "runtime/connectors/sql/session.h"

namespace easel {

// Asks the database about names, and changes nothing. A probe is `{table}`, `{table, column}` or
// `{sql}`. The result is `{columns, gaps}`: the columns of each table that was asked about, and for
// each probe what the database lacks, in words, or "".
Task<Result<Json>> check_names(SqlDatabase& database, Json probes);

}  // namespace easel
