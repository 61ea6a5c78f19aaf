#pragma once

#include "base/files.h"
#include "base/json.h"

namespace easel {

// A file that does not exist gives an empty object.
Result<Json> read_toml(const Path& file);

// The value as it may follow the `=` of a key, on one line.
std::string to_inline_toml(const Json& value);

}  // namespace easel
