#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace easel {

using Path = std::filesystem::path;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// Fails as `too_large` beyond `bytes_max`.
Result<std::string> read_file(const Path& path, std::size_t bytes_max = std::string::npos);

// False, with errno set, unless all was written.
bool write_all(const Descriptor& file, std::string_view bytes);

// True for the folder itself too. Both paths are canonical.
bool lies_in(const Path& path, const Path& folder);
// Replaces the file in one step, durably. Only its owner can read it.
Result<> write_private_file(const Path& path, std::string_view content);
// Held until the descriptor closes or the process dies. Fails as `conflict` if another has it.
Result<Descriptor> lock_file(const Path& path);

}  // namespace easel
