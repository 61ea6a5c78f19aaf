#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "base/json_members.h"
#include "base/result.h"

namespace easel {

// For definitions and tool calls. The data of a run is a Value instead.
using Json = nlohmann::basic_json<JsonMembers>;

// An error gives the line and the column.
Result<Json> parse_json(std::string_view text);
// For what Easel has written itself, around users' data that may be as deep as the limit.
Result<Json> parse_own_json(std::string_view text);
// Why `text` is not JSON, with the line and the column.
std::string json_syntax_error(std::string_view text);
// An integer beyond 64 bits is held as its digits, in the library's binary type, which JSON text
// cannot otherwise give.
inline bool is_long_integer(const Json& json) { return json.is_binary(); }

// Compact. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& json);
std::string to_pretty_text(const Json& json);

// Appends `text` as a JSON string, without making a Json of it.
void append_quoted(std::string& json, std::string_view text);

// Text as it is, and anything else as JSON.
std::string plain_text(const Json& json);

// Null where `object` is no object or lacks the member.
const Json& member(const Json& object, std::string_view name);
// Empty, or false, where the member is absent or of another type.
const std::string& text_member(const Json& object, std::string_view name);
bool flag_member(const Json& object, std::string_view name);
std::int64_t integer_member(const Json& object, std::string_view name, std::int64_t fallback = 0);
std::int64_t to_integer(const Json& value, std::int64_t fallback = 0);
// True for what a form sends in a field that nobody filled in: null, false, spaces, [] and {}.
bool is_blank(const Json& json);

// Sets each member of `changes` in `object`, one level deep.
void merge_members(Json& object, const Json& changes);
// Equal whatever the order of their members.
bool same_json(const Json& left, const Json& right);

// What one quick pass can tell about JSON text before it is parsed.
struct JsonOutline {
  bool has_long_integer = false;  // long enough that a double may lose digits
};
// Refuses text that nests deeper than the limit, with `wrapping` levels more allowed.
Result<JsonOutline> outline_json(std::string_view text, std::size_t wrapping = 0);

}  // namespace easel
