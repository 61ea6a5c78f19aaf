#include "base/json.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

// The library's text without its "[json.exception.parse_error.101] " prefix.
std::string describe(const Json::exception& error) {
  return shorten(trim(split_once(error.what(), ']').second), 300);
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  TRY(outline_json(text));
  try {
    return Json::parse(text);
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
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_pretty_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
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

bool flag_member(const Json& object, std::string_view name) { return member(object, name) == true; }

void merge_members(Json& object, const Json& changes) {
  for (const auto& [name, value] : changes.items()) object[name] = value;
}

bool same_json(const Json& left, const Json& right) {
  return nlohmann::json(left) == nlohmann::json(right);
}

Result<JsonOutline> outline_json(std::string_view text) {
  constexpr std::size_t safe_digits = 15;
  JsonOutline outline;
  std::size_t depth = 0;
  std::size_t digits = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    digits = is_digit(c) ? digits + 1 : 0;
    if (digits > safe_digits && (i < digits || text[i - digits] != '.')) {
      outline.has_long_integer = true;
    } else if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      if (++depth > limits::json_depth_max) {
        return invalid("nested deeper than {} levels (json_depth_max)", limits::json_depth_max);
      }
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
  return outline;
}

}  // namespace easel
