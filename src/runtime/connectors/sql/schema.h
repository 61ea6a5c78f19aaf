#pragma once

// Reading and changing what tables a database has.

#include "model/integrations/integration.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// The tables and views, without Easel's record of migrations.
Task<Result<std::vector<std::string>>> table_names(SqlSession& session);
// Empty for a table that does not exist.
Task<Result<std::vector<std::string>>> column_names(SqlSession& session, const std::string& table);

// `{tables}`: their names, or for the ones in `wanted`, their columns, keys and indexes.
Task<Result<Json>> describe_schema(SqlDatabase& database, std::vector<std::string> wanted);

// Begins a transaction in a new session, and runs in it the scripts that the database has not had.
// The caller commits. The database itself records them, so the record cannot disagree with it.
Task<Result<>> stage_migrations(SqlSession& session, std::vector<MigrationScript> scripts);

// The ids that the database itself has recorded. It writes nothing.
Task<Result<std::set<std::string>>> applied_migrations(SqlSession& session);

}  // namespace easel
