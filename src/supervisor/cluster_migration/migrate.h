#pragma once

#include <cstdint>

#include "supervisor/settings/config.h"
#include "supervisor/settings/data_folder.h"

namespace easel {

struct MigrationSummary {
  std::int64_t unfinished_runs = 0;
  std::size_t rows = 0;  // of users' tables
  std::size_t cache_entries = 0;
  std::size_t messages = 0;
};

// Moves a stopped single server's data into the empty cluster that its config names. It reads only
// copies of the folder's files. The cluster counts as empty until the very last commit, so an
// attempt that fails can be made again.
Result<MigrationSummary> migrate_to_cluster(const DataFolder& folder, const Config& config);

}  // namespace easel
