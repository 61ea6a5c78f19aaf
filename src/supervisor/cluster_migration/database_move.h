#pragma once

#include <vector>

#include "runtime/connectors/sql/schema.h"

namespace easel {

// Builds the tables in PostgreSQL with those of the scripts that SQLite has had, by their names,
// and then puts SQLite's rows in place of whatever the scripts have inserted. Gives their number.
Task<Result<std::size_t>> move_database(SqlDatabase& from, SqlDatabase& to,
                                        std::vector<MigrationScript> scripts);

}  // namespace easel
