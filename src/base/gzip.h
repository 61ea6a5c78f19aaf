#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"

namespace easel {

std::string gzip(std::string_view bytes);
// Takes gzip and zlib streams. Fails as `too_large` once the result passes `bytes_max`.
Result<std::string> gunzip(std::string_view compressed, std::size_t bytes_max);

// The same for HTTP's `deflate`, which some servers send without zlib's header.
Result<std::string> inflate_deflated(std::string_view compressed, std::size_t bytes_max);
Result<std::string> inflate_brotli(std::string_view compressed, std::size_t bytes_max);

}  // namespace easel
