#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace easel {

// A text file that the build has put into the binary.
struct Asset {
  // Takes the size from the array, so that the compiler need not count a long text.
  template <std::size_t Size>
  constexpr Asset(std::string_view file_name, const char (&content)[Size])
      : file(file_name), name(file_name.substr(0, file_name.find('.'))), text(content, Size - 1) {}

  std::string_view file;
  std::string_view name;  // without its extension
  std::string_view text;
};

}  // namespace easel
