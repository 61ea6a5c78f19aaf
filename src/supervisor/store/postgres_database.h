#pragma once

#include "supervisor/store/database.h"

namespace easel {

// A cluster's store, in the schema `easel` of that database. It connects again by itself after a
// StoreOutage, and then takes back those of its locks that are still free.
Result<std::unique_ptr<Database>> open_postgres_store(const std::string& url);

}  // namespace easel
