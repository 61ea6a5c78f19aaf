#pragma once

// The files that blocks read and write. These calls block.

#include <string>
#include <string_view>
#include <vector>

#include "protocol/host_settings.h"

namespace easel {

// By its byte order mark, or else in the first of `encodings` that fits all of it. Without any, in
// those of the settings, or else as UTF-8, or as Big5 where that is what it looks like.
Result<std::string> decode_file(const HostSettings& settings, std::string_view bytes,
                                std::vector<std::string> encodings);

// With a glob, the last match in the order of the names.
Result<std::string> read_user_file(const HostSettings& settings, const std::string& pattern,
                                   const std::vector<std::string>& encodings);

enum class WriteMode { replace, append };

// Gives the path that was written, with links resolved.
Result<std::string> write_user_file(const HostSettings& settings, const std::string& path,
                                    std::string_view content, WriteMode mode);

}  // namespace easel
