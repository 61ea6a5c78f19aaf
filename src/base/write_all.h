#pragma once

#include <unistd.h>

#include <string_view>

#include "base/files.h"

namespace easel {

// False, with errno set, unless all was written. A disk that fills up first takes a part and gives
// no error, so the rest is offered again.
inline bool write_all(const Descriptor& file, std::string_view bytes) {
  while (file && !bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return static_cast<bool>(file);
}

}  // namespace easel
