#pragma once

#include <string>
#include <string_view>

namespace easel {

// For Easel's own data, so damage throws. With a `base`, only the difference from that takes room.
std::string compress_zstd(std::string_view bytes, std::string_view base = {});
std::string decompress_zstd(std::string_view compressed, std::string_view base = {});

}  // namespace easel
