#include "base/json.h"

#include <array>

#include <re2/re2.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

// The library's text without its "[json.exception.parse_error.101] " prefix.
std::string describe(const Json::exception& error) {
  return shorten(trim(split_once(error.what(), ']').second), 300);
}

// U+FDD0, which Unicode keeps for uses such as this.
constexpr std::string_view long_integer_mark = "\xEF\xB7\x90";

std::string mark_long_integers(std::string_view text) {
  static const RE2 token(R"(("(?:[^"\\]|\\.)*")|(-?\d[-+.\deE]*))", RE2::Latin1);
  std::string marked;
  re2::StringPiece rest(text.data(), text.size());
  const char* copied = text.data();
  for (re2::StringPiece number; RE2::FindAndConsume(&rest, token, nullptr, &number);) {
    const std::string_view digits(number.data(), number.size());
    if (digits.size() < 19 || digits.find_first_of(".eE") != std::string_view::npos ||
        Json::parse(digits).is_number_integer())
      continue;
    marked.append(copied, digits.data()).append(fmt::format("\"{}{}\"", long_integer_mark, digits));
    copied = digits.data() + digits.size();
  }
  return marked.append(copied, text.data() + text.size());
}

std::string unmark_long_integers(std::string text) {
  if (!text.contains(long_integer_mark)) return text;
  static const RE2 marked(fmt::format(R"re((^|[^\\])"{}(-?[1-9]\d+)")re", long_integer_mark));
  RE2::GlobalReplace(&text, marked, "\\1\\2");
  return text;
}

}  // namespace

bool is_long_integer(const Json& json) {
  return json.is_string() && json.get_ref<const std::string&>().starts_with(long_integer_mark) &&
         to_text(json).back() != '"';
}

Result<Json> parse_json(std::string_view text) {
  const JsonOutline outline = TRY(outline_json(text));
  try {
    return outline.has_long_integer && Json::accept(text) ? Json::parse(mark_long_integers(text))
                                                          : Json::parse(text);
  } catch (const Json::exception& error) {
    return invalid("{}", describe(error));
  }
}

std::string json_syntax_error(std::string_view text) {
  try {
    // The unordered type, since adding a member to the ordered one takes linear time.
    std::ignore = nlohmann::json::parse(text);
  } catch (const Json::exception& error) {
    return describe(error);
  }
  // The library stops at a NUL and skips a byte order mark. JSON allows neither.
  return fmt::format("unexpected character at byte {}", text.contains('\0') ? text.find('\0') : 0);
}

std::string to_text(const Json& json) {
  return unmark_long_integers(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string to_pretty_text(const Json& json) {
  return unmark_long_integers(json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void append_quoted(std::string& json, std::string_view text) {
  if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    json += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  json += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
  json += '"';
}

std::string plain_text(const Json& json) {
  return json.is_string() && !is_long_integer(json) ? json.get<std::string>() : to_text(json);
}

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  if (!object.is_object()) return absent;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (key == name) return value;
  }
  return absent;
}

const std::string& text_member(const Json& object, std::string_view name) {
  static const std::string absent;
  const Json& value = member(object, name);
  return value.is_string() ? value.get_ref<const std::string&>() : absent;
}

std::int64_t integer_member(const Json& object, std::string_view name, std::int64_t fallback) {
  const Json& value = member(object, name);
  return value.is_number() ? value.get<std::int64_t>() : fallback;
}

bool flag_member(const Json& object, std::string_view name) { return member(object, name) == true; }

void merge_members(Json& object, const Json& changes) {
  for (const auto& [name, value] : changes.items()) object[name] = value;
}

bool same_json(const Json& left, const Json& right) {
  return nlohmann::json(left) == nlohmann::json(right);
}

Result<JsonOutline> outline_json(std::string_view text) {
  constexpr std::size_t safe_digits = 15;
  static constexpr auto is_bracket_or_escape = [] {
    std::array<bool, 256> table{};
    for (const unsigned char c : std::string_view("[]{}\\")) table[c] = true;
    return table;
  }();
  JsonOutline outline;
  std::size_t depth = 0;
  std::size_t digits = 0;
  bool is_in_text = false;
  // Quotes and digits are too common to branch on, so only the rare characters leave the loop's
  // top.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    is_in_text ^= c == '"';
    digits = (digits + 1) & -static_cast<std::size_t>(is_digit(c));  // or else 0
    if (!is_bracket_or_escape[static_cast<unsigned char>(c)] && digits <= safe_digits) [[likely]]
      continue;
    if (is_in_text) {
      i += c == '\\' ? 1 : 0;
    } else if (digits > safe_digits) {
      if (i < digits || text[i - digits] != '.') outline.has_long_integer = true;
    } else if (c == '[' || c == '{') {
      if (++depth > limits::json_depth_max)
        return invalid("nested deeper than {} levels (json_depth_max)", limits::json_depth_max);
    } else if (c != '\\' && depth > 0) {
      --depth;
    }
  }
  return outline;
}

}  // namespace easel
