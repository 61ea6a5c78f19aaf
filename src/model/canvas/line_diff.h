#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace easel {

// A stretch of lines that differs between two texts.
struct Hunk {
  std::size_t line;  // in the newer text, from 1
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after);

}  // namespace easel
