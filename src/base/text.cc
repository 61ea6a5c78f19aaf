#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace easel {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xc0) != 0x80; }

}  // namespace

bool is_word(std::string_view text, std::string_view also) {
  return !text.empty() &&
         std::ranges::all_of(text, [&](char c) { return is_alphanumeric(c) || also.contains(c); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string_view without_bom(std::string_view text) {
  constexpr std::string_view bom = "\xef\xbb\xbf";
  return text.starts_with(bom) ? text.substr(bom.size()) : text;
}

std::string to_lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

std::string to_upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper);
  return result;
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower, lower);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(old_part)) != std::string_view::npos;
       text.remove_prefix(at + old_part.size())) {
    result.append(text.substr(0, at)).append(new_part);
  }
  return result.append(text);
}

std::string join_choices(std::span<const std::string> choices) {
  if (choices.size() < 2) return join(choices, "");
  return join(choices.first(choices.size() - 1), ", ") + " or " + choices.back();
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::size_t count_characters(std::string_view utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, starts_character));
}

std::string_view first_characters(std::string_view utf8, std::size_t count) {
  if (utf8.size() <= count) return utf8;
  for (std::size_t i = 0; i < utf8.size(); ++i) {
    if (starts_character(utf8[i]) && count-- == 0) return utf8.substr(0, i);
  }
  return utf8;
}

std::string_view last_characters(std::string_view utf8, std::size_t count) {
  const std::size_t all = count_characters(utf8);
  return utf8.substr(first_characters(utf8, all - std::min(all, count)).size());
}

std::string shorten(std::string_view utf8, std::size_t characters_max) {
  if (first_characters(utf8, characters_max).size() == utf8.size()) return std::string(utf8);
  return std::string(first_characters(utf8, characters_max - 1)) + "…";
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  constexpr std::size_t compared_max = 120;
  left = left.substr(0, compared_max);
  right = right.substr(0, compared_max);
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  const auto same = [&](std::size_t i, std::size_t j) {
    return lower(left[i - 1]) == lower(right[j - 1]);
  };
  for (std::size_t i = 1; i <= left.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j < row.size(); ++j) {
      row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::string suggestion(std::string_view text, std::vector<std::string> candidates) {
  const std::string wanted = to_lower(text);
  const std::size_t count = candidates.size();
  for (const std::string& candidate : nearest(text, std::move(candidates), count)) {
    const std::string name = to_lower(candidate);
    const bool is_part = wanted.size() > 1 && (name.contains(wanted) || wanted.contains(name));
    if (is_part || edit_distance(text, candidate) * 2 <= std::max(text.size(), candidate.size()))
      return fmt::format("Did you mean \"{}\"? ", candidate);
  }
  return "";
}

std::vector<std::string> nearest(std::string_view text, std::vector<std::string> candidates,
                                 std::size_t count) {
  std::vector<std::pair<std::size_t, std::size_t>> ranks;
  ranks.reserve(candidates.size());
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    ranks.emplace_back(edit_distance(text, candidates[i]), i);
  }
  std::ranges::sort(ranks);
  ranks.resize(std::min(count, ranks.size()));
  std::vector<std::string> best;
  best.reserve(ranks.size());
  for (const auto& [distance, index] : ranks) best.push_back(std::move(candidates[index]));
  return best;
}

}  // namespace easel
