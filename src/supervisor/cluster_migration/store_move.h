#pragma once

#include <memory>
#include <string>

#include "supervisor/store/database.h"

namespace easel {

// A cluster's store with its tables, which must hold nothing yet.
Result<std::unique_ptr<Database>> open_empty_store(const std::string& url);

// Copies every table of a SQLite store in the present format, in one transaction.
Result<> move_store(Database& from, Database& to);

}  // namespace easel
