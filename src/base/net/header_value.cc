#include "base/net/header_value.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace easel {
namespace {

// Reads a quoted text from the front of `rest`. A backslash escapes only a quote or itself, since
// old browsers send Windows paths as they are.
std::string take_quoted(std::string_view& rest) {
  std::string text;
  std::size_t i = 1;
  for (; i < rest.size() && rest[i] != '"'; ++i) {
    if (rest.substr(i).starts_with("\\\"") || rest.substr(i).starts_with("\\\\")) ++i;
    text += rest[i];
  }
  rest.remove_prefix(i);
  return text;
}

}  // namespace

HeaderValue::HeaderValue(std::string_view text) {
  auto [first, rest] = split_once(text, ';');
  main = to_lower(trim(first));
  while (rest.contains('=')) {
    const auto [before, after] = split_once(rest, '=');
    const std::string_view name = trim(before.substr(before.rfind(';') + 1));
    rest = trim(after);
    std::string value =
        rest.starts_with('"') ? take_quoted(rest) : std::string(trim(split_once(rest, ';').first));
    parameters.emplace_back(to_lower(name), std::move(value));
    rest = split_once(rest, ';').second;
  }
}

const std::string* HeaderValue::find(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &NamedText::first);
  return found == parameters.end() ? nullptr : &found->second;
}

std::string HeaderValue::get(std::string_view name) const {
  const std::string* value = find(name);
  return value != nullptr ? *value : "";
}

bool is_json_type(std::string_view media_type) {
  return media_type == "application/json" || media_type.ends_with("+json");
}

bool is_text_type(std::string_view media_type) {
  return media_type.starts_with("text/") || media_type.ends_with("xml") ||
         media_type.ends_with("javascript") || media_type.ends_with("json") ||
         media_type.ends_with("yaml") || media_type == "application/x-www-form-urlencoded";
}

bool matches_media_range(std::string_view media_type, std::string_view range) {
  if (media_type == range || range == "*/*") return true;
  return range.ends_with("/*") && media_type.starts_with(range.substr(0, range.size() - 1));
}

}  // namespace easel
