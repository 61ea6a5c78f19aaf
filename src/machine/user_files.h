#pragma once

// The files that blocks read and write. These calls block.

#include <string>
#include <string_view>
#include <vector>

#include "machine/settings.h"

namespace easel {

// With a glob, the last match in the order of the names. The text is in the first of `encodings`
// that fits all of it.
Result<std::string> read_user_file(const MachineSettings& settings, const std::string& pattern,
                                   const std::vector<std::string>& encodings);

enum class WriteMode { replace, append };

// Gives the path that was written, with links resolved.
Result<std::string> write_user_file(const MachineSettings& settings, const std::string& path,
                                    std::string_view content, WriteMode mode);

}  // namespace easel
