#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

// Bytes are held in strings. Hash algorithms have OpenSSL's names, such as "sha256".
namespace easel {

std::string random_bytes(std::size_t count);
std::string to_hex(std::string_view bytes);
Result<std::string> from_hex(std::string_view text);
std::string to_base64(std::string_view bytes);
Result<std::string> from_base64(std::string_view text);
bool equal_in_constant_time(std::string_view left, std::string_view right);

std::string sha256_hex(std::string_view data);
Result<std::string> digest(const std::string& algorithm, std::string_view data);
Result<std::string> hmac(const std::string& algorithm, std::string_view key, std::string_view data);

Result<std::string> pbkdf2(const std::string& algorithm, std::string_view password,
                           std::string_view salt, std::size_t rounds, std::size_t length);

struct ScryptCost {
  std::uint64_t cost;
  std::uint64_t block_size;
  std::uint64_t parallelism;
};
Result<std::string> scrypt(std::string_view password, std::string_view salt, std::size_t length,
                           ScryptCost cost);

}  // namespace easel
