#pragma once

// Resources as files. Each has a .json file, a canvas also has a .layout.json, and a script has a
// file of its own, for which the document has `{"$file": path}`, or `{"$js": path}` where the
// field's text starts with `js:`.

#include <string>
#include <vector>

#include "supervisor/tools/transfer/resource.h"

namespace easel {

ProjectFiles write_project_files(const std::vector<Resource>& resources);

// In the order of an import. An error starts with the file's path. `unused` gets the files that
// belong to no resource.
Result<std::vector<Resource>> read_project_files(const ProjectFiles& files,
                                                 std::vector<std::string>& unused);

}  // namespace easel
