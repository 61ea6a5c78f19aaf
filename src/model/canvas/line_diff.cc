#include "model/canvas/line_diff.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(std::string_view text) {
  Lines lines;
  for (std::string_view line : text.empty() ? std::vector<std::string_view>() : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

// For each pair of positions, how many lines the two texts have in common from there on.
std::vector<std::vector<std::uint16_t>> count_common_lines(const Lines& left, const Lines& right) {
  std::vector counts(left.size() + 1, std::vector<std::uint16_t>(right.size() + 1));
  for (std::size_t i = left.size(); i-- > 0;) {
    for (std::size_t j = right.size(); j-- > 0;)
      counts[i][j] = left[i] == right[j] ? counts[i + 1][j + 1] + 1
                                         : std::max(counts[i + 1][j], counts[i][j + 1]);
  }
  return counts;
}

}  // namespace

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after) {
  Lines old_lines = lines_of(before);
  Lines new_lines = lines_of(after);
  while (!old_lines.empty() && !new_lines.empty() && old_lines.back() == new_lines.back()) {
    old_lines.pop_back();
    new_lines.pop_back();
  }
  const auto [old_start, new_start] = std::ranges::mismatch(old_lines, new_lines);
  const std::size_t first_line = 1 + (new_start - new_lines.begin());
  old_lines.erase(old_lines.begin(), old_start);
  new_lines.erase(new_lines.begin(), new_start);
  if (old_lines.size() + new_lines.size() > limits::diff_lines_max)
    return {{first_line, old_lines, new_lines}};

  const auto common = count_common_lines(old_lines, new_lines);
  std::vector<Hunk> hunks;
  bool is_in_hunk = false;
  for (std::size_t i = 0, j = 0; i < old_lines.size() || j < new_lines.size();) {
    const bool has_both = i < old_lines.size() && j < new_lines.size();
    const bool differs = !has_both || old_lines[i] != new_lines[j];
    if (differs && !is_in_hunk) hunks.push_back({first_line + j});
    is_in_hunk = differs;
    if (!differs) {
      ++i;
      ++j;
    } else if (has_both ? common[i + 1][j] >= common[i][j + 1] : i < old_lines.size()) {
      hunks.back().removed.push_back(old_lines[i++]);
    } else {
      hunks.back().added.push_back(new_lines[j++]);
    }
  }
  return hunks;
}

}  // namespace easel
