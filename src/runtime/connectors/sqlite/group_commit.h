#pragma once

#include "runtime/connectors/sql/grouped_write.h"
#include "runtime/connectors/sqlite/sqlite_file.h"

namespace easel {

// Makes the writes in one transaction, and so with one sync of the disk. If any fails, each is made
// alone instead, so that none fails for another's fault.
void commit_group(SqliteFile& file, const WriteGroup& group);

}  // namespace easel
