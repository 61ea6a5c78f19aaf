#pragma once

#include "runtime/connectors/sql/query.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// Each gives statements to be run together, which return the rows that they write or remove.

Task<Result<Statements>> prepare_insert(SqlSession& session, std::string table,
                                        std::vector<Record> records,
                                        std::optional<OnConflict> on_conflict);
// Leaves out the rows that have the values already, where the table has a primary key.
Task<Result<Statements>> prepare_update(SqlSession& session, std::string table, Filters filters,
                                        Record changes);
Task<Result<Statements>> prepare_delete(SqlSession& session, std::string table, Filters filters);

}  // namespace easel
