#include "model/canvas/edit_code.h"

#include <algorithm>

#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t lines_listed_max = 10;
constexpr std::size_t closest_lines_shown = 3;

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::string closest_lines(std::string_view text, std::string_view wanted) {
  const std::string_view first_wanted = trim(split_once(trim(wanted), '\n').first);
  const std::vector<std::string_view> lines = split(text, '\n');
  std::vector<std::pair<std::size_t, std::size_t>> ranking;  // distance and index
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (line.empty()) continue;
    // What is wanted may be a part of the line, so the line's extra length hardly counts.
    const std::size_t extra = line.size() - std::min(line.size(), first_wanted.size());
    const std::size_t distance = edit_distance(line, first_wanted);
    ranking.emplace_back(distance - std::min(distance, extra), i);
  }
  std::ranges::sort(ranking);
  ranking.resize(std::min(ranking.size(), closest_lines_shown));
  std::string shown;
  for (const auto& [distance, index] : ranking)
    shown += fmt::format("\n{}: {}", index + 1, shorten(lines[index], 200));
  return shown;
}

}  // namespace

Result<std::string> replace_once(std::string& text, std::string_view old_text,
                                 std::string_view new_text) {
  const std::size_t start = text.find(old_text);
  if (start == std::string::npos) {
    return invalid(
        "\"old\" was not found (0 matches). Spaces and line breaks count. The closest lines:{}",
        closest_lines(text, old_text));
  }
  std::size_t matches = 0;
  std::vector<std::string> lines;
  for (std::size_t at = start; at != std::string::npos; at = text.find(old_text, at + 1)) {
    ++matches;
    if (matches <= lines_listed_max) lines.push_back(std::to_string(line_at(text, at)));
  }
  if (matches > 1) {
    return invalid(
        "\"old\" has {} matches, on lines {}{}. Add more of the surrounding text to make it "
        "unique.",
        matches, join(lines, ", "), matches > lines.size() ? ", …" : "");
  }
  text.replace(start, old_text.size(), new_text);
  const std::size_t first = line_at(text, start);
  const std::size_t last = new_text.empty() ? first : line_at(text, start + new_text.size() - 1);
  return first == last ? fmt::format("line {}", first) : fmt::format("lines {}–{}", first, last);
}

}  // namespace easel
