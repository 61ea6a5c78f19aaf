#pragma once

// An exported project on the disk. Only easel.json and the resources' folders are Easel's, so the
// folder may hold other things too.

#include "base/files.h"
#include "supervisor/tools/transfer/resource.h"

namespace easel {

Result<ProjectFiles> read_project_folder(const Path& folder);

// Also removes the files of resources that are gone. It refuses a folder where it would overwrite
// something that is no export.
Result<> write_project_folder(const Path& folder, const ProjectFiles& files);

}  // namespace easel
