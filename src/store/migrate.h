#pragma once

#include "base/asset.h"
#include "store/database.h"

namespace easel {

// The files of store/migrations, in the order of their numbers. A released one never changes.
std::span<const Asset> migration_assets();

// Applies those that the database lacks, all or none. Refuses a database from a newer Easel.
Result<> migrate(Database& database, std::span<const Asset> migrations);

}  // namespace easel
