#include "base/id.h"

#include <fmt/format.h>

#include "base/clock.h"
#include "base/crypto.h"

namespace easel {

std::string new_id() {
  std::string random = random_bytes(10);
  random[0] = static_cast<char>((random[0] & 0x0f) | 0x70);  // the version
  random[2] = static_cast<char>((random[2] & 0x3f) | 0x80);  // the variant
  std::string id = fmt::format("{:012x}{}", to_number(wall_time()), to_hex(random));
  for (const int dash : {8, 13, 18, 23}) id.insert(dash, 1, '-');
  return id;
}

std::string uuid_from(std::string_view text) {
  const std::string hex = sha256_hex(text);
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

}  // namespace easel
