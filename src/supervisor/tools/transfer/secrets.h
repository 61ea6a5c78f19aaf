#pragma once

#include <string>
#include <vector>

#include "supervisor/store/store.h"
#include "supervisor/tools/transfer/resource.h"

namespace easel {

// A line for each place in the files that looks like a secret, or that holds an id of this server.
// None quotes what it found.
std::vector<std::string> export_warnings(const ProjectFiles& files,
                                         const std::vector<Resource>& resources);

// True if a password in the settings is only the stars that an export has in its place.
bool lacks_a_password(const Json& settings);

// `{kind, name, environments}` for each secret key or integration that has no real value yet.
Json secrets_to_fill(Store& store, const std::string& project_id);

}  // namespace easel
