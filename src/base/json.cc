#include "base/json.h"

#include <re2/re2.h>

#include <algorithm>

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

Result<Json> parse_wrapped(std::string_view text, std::size_t wrapping) {
  const JsonOutline outline = TRY(outline_json(text, wrapping));
  try {
    return outline.has_long_integer && Json::accept(text) ? Json::parse(mark_long_integers(text))
                                                          : Json::parse(text);
  } catch (const Json::exception& error) {
    return invalid("{}", describe(error));
  }
}

}  // namespace

bool is_long_integer(const Json& json) {
  return json.is_string() && json.get_ref<const std::string&>().starts_with(long_integer_mark) &&
         to_text(json).back() != '"';
}

Result<Json> parse_json(std::string_view text) { return parse_wrapped(text, 0); }

Result<Json> parse_own_json(std::string_view text) {
  constexpr std::size_t wrapping_max = 32;
  return parse_wrapped(text, wrapping_max);
}

std::string json_syntax_error(std::string_view text) {
  try {
    std::ignore = Json::parse(text);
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
  // No early exit, so that the compiler can vectorise the loop.
  bool is_printable = true;
  for (const char c : text) is_printable &= c >= ' ' && c <= '~';
  if (!is_printable) {
    json += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  const std::size_t start = json.size();
  json.resize(start + (2 * text.size()) + 2);
  char* out = &json[start];
  *out++ = '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') *out++ = '\\';
    *out++ = c;
  }
  *out++ = '"';
  json.resize(out - json.data());
}

std::string plain_text(const Json& json) {
  return json.is_string() && !is_long_integer(json) ? json.get<std::string>() : to_text(json);
}

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  if (!object.is_object()) return absent;
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto found = members.find(name);
  return found == members.end() ? absent : found->second;
}

const std::string& text_member(const Json& object, std::string_view name) {
  static const std::string absent;
  const Json& value = member(object, name);
  return value.is_string() ? value.get_ref<const std::string&>() : absent;
}

std::int64_t integer_member(const Json& object, std::string_view name, std::int64_t fallback) {
  const Json& value = member(object, name);
  if (!value.is_number_float()) return value.is_number() ? value.get<std::int64_t>() : fallback;
  // The cast is undefined for what does not fit.
  constexpr double bound = 0x1p62;
  return static_cast<std::int64_t>(std::clamp(value.get<double>(), -bound, bound));
}

bool flag_member(const Json& object, std::string_view name) { return member(object, name) == true; }

bool is_blank(const Json& json) {
  if (json.is_string()) return trim(json.get_ref<const std::string&>()).empty();
  return json.empty() || json == false;
}

void merge_members(Json& object, const Json& changes) {
  for (const auto& [name, value] : changes.items()) object[name] = value;
}

bool same_json(const Json& left, const Json& right) {
  return nlohmann::json(left) == nlohmann::json(right);
}

}  // namespace easel
