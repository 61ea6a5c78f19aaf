#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace easel {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
inline bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

// True if `text` is not empty and holds only ASCII letters, digits and characters of `also`.
bool is_word(std::string_view text, std::string_view also);

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view left, std::string_view right);
std::vector<std::string_view> split(std::string_view text, char separator);
// The text before and after the first `separator`. Without one, all of it is before.
std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part);

// "a", "a or b", "a, b or c"
std::string join_choices(std::span<const std::string> choices);
// "1 line", "2 lines"
std::string count_of(std::size_t count, std::string_view noun);

// The whole of `text` as a decimal number.
std::optional<double> parse_number(std::string_view text);
// The same for digits, with any minus sign, that fit 64 bits.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::size_t count_characters(std::string_view utf8);
std::string_view first_characters(std::string_view utf8, std::size_t count);
std::string_view last_characters(std::string_view utf8, std::size_t count);
// At most `characters_max` characters, the last being "…" where some were cut.
std::string shorten(std::string_view utf8, std::size_t characters_max);

// How many characters must change to turn one text into the other, ignoring case. Swapping two
// neighbours is one change. Only the start of a long text counts.
std::size_t edit_distance(std::string_view left, std::string_view right);
// Up to `count` of the candidates, those most like `text` first.
std::vector<std::string> nearest(std::string_view text, std::vector<std::string> candidates,
                                 std::size_t count);

// "Did you mean \"x\"? ", or "" if no candidate is at all like `text`.
std::string suggestion(std::string_view text, std::vector<std::string> candidates);

// `names` lists the enumerators in order.
template <class Enum>
std::optional<Enum> parse_enum(std::span<const std::string_view> names, std::string_view name) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace easel
