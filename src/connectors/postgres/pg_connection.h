#pragma once

#include "connectors/sql/database.h"

namespace easel {

// libpq's keywords with their values.
using PgOptions = std::map<std::string, std::string>;

Task<Result<std::unique_ptr<SqlConnection>>> connect_to_postgres(EventLoop& loop,
                                                                 PgOptions options);

}  // namespace easel
