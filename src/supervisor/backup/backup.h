#pragma once

// A backup is a .tar.gz of the data folder's own files, under their own names. Its last entry is
// the manifest: `{easel, createdAt, storeFormat, files: {name: checksum}}`.

#include "supervisor/settings/data_folder.h"

namespace easel {

struct BackupSummary {
  std::size_t embedded_databases = 0;
  bool has_secret_key = false;
};

// The store and the embedded databases as they are at one instant, while the server runs or not.
// It replaces no file, and leaves none if it fails.
Result<BackupSummary> back_up(const DataFolder& folder, const Path& file);

// Only into a folder that is empty or missing, which a failure leaves empty.
Result<BackupSummary> restore(const DataFolder& folder, const Path& file);

}  // namespace easel
