#pragma once

#include "model/integrations/table_page.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// `{columns, primaryKey, items, total}`, where `total` counts the rows that fit the search.
Task<Result<Json>> read_table_page(SqlDatabase& database, TablePage page);

}  // namespace easel
