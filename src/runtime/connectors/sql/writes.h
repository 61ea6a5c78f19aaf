#pragma once

#include "runtime/connectors/sql/query.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// Each gives the rows that it wrote or removed.

// All of the records or none.
Task<Result<Rows>> insert_rows(SqlSession& session, std::string table, std::vector<Record> records,
                               std::optional<OnConflict> on_conflict);
// Leaves out the rows that have the values already, where the table has a primary key.
Task<Result<Rows>> update_rows(SqlSession& session, std::string table, Filters filters,
                               Record changes);
Task<Result<Rows>> delete_rows(SqlSession& session, std::string table, Filters filters);

}  // namespace easel
