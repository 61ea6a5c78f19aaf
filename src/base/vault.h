#pragma once

#include "base/result.h"

namespace easel {

// Encrypts what is stored, with AES-256-GCM.
class Vault {
 public:
  static constexpr std::size_t key_bytes = 32;

  explicit Vault(std::string key) : key_(std::move(key)) {}

  // The result is base64. `purpose` is not stored, but open() needs the same one, so that a sealed
  // value cannot be moved to another place.
  std::string seal(std::string_view text, std::string_view purpose) const;
  Result<std::string> open(std::string_view sealed, std::string_view purpose) const;

 private:
  std::string key_;
};

}  // namespace easel
