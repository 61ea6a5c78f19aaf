#pragma once

#include "base/asset.h"
#include "supervisor/store/database.h"

namespace easel {

// The files of store/migrations, in the order of their numbers. A released one never changes.
std::span<const Asset> migration_assets();

// How many migrations the database has had. It writes nothing.
std::size_t format_of(Database& database);
// Refuses the format of a newer Easel.
Result<> check_format(std::size_t format, std::span<const Asset> migrations);

// Applies those that the database lacks, all or none. Refuses a database from a newer Easel.
Result<> migrate(Database& database, std::span<const Asset> migrations);

}  // namespace easel
