#pragma once

#include <memory>

#include "supervisor/settings/config.h"
#include "supervisor/settings/data_folder.h"
#include "supervisor/store/store.h"

namespace easel {

// The folder's store, or its cluster's. A new one gets its first project and tokens. The caller
// holds the folder's lock.
Result<std::unique_ptr<Store>> open_store(const DataFolder& folder, const Config& config);

// For a command that only looks, and so needs no lock. It refuses a cluster that has no store yet.
Result<std::unique_ptr<Store>> open_cluster_store(const DataFolder& folder, const Config& config);

// Fails if there is neither a store nor a cluster.
Result<> check_has_store(const DataFolder& folder);

}  // namespace easel
