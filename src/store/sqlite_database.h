#pragma once

#include "base/files.h"
#include "store/database.h"

namespace easel {

// Makes the file if there is none. A commit is on disk when it returns.
std::unique_ptr<Database> open_sqlite_store(const Path& file);

}  // namespace easel
