#include "runtime/connectors/sql/cursor.h"

#include "base/crypto.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t signature_chars = 8;

// A cursor comes from the caller, so the payload makes a route answer 400.
Failure bad_cursor(const char* message) {
  const Json problem = {{"path", "after"}, {"property", "after"}, {"errors", {message}}};
  return Failure(
      {.code = ErrorCode::invalid, .message = message, .payload = to_text(Json::array({problem}))});
}

}  // namespace

std::string cursor_signature(const std::string& table, const std::vector<SortKey>& sort) {
  Json description = Json::array({table});
  for (const auto& [attribute, is_descending] : sort)
    description.push_back(Json::array({attribute, is_descending}));
  return sha256_hex(to_text(description)).substr(0, signature_chars);
}

std::string encode_cursor(const std::string& values, std::string_view signature) {
  std::string text =
      replace_all(replace_all(to_base64(std::string(signature) + values), "+", "-"), "/", "_");
  std::erase(text, '=');
  return text;
}

Result<Json> decode_cursor(std::string_view cursor, std::string_view signature) {
  std::string text = replace_all(replace_all(cursor, "-", "+"), "_", "/");
  text.append((4 - (text.size() % 4)) % 4, '=');
  const std::string decoded = from_base64(text).value_or("");
  Result<Json> values = parse_json(decoded.substr(std::min(decoded.size(), signature_chars)));
  if (!values || !values->is_array()) return malformed_cursor();
  if (!decoded.starts_with(signature))
    return bad_cursor("the cursor in `after` comes from a different sort");
  return values;
}

Failure malformed_cursor() {
  return bad_cursor("the cursor in `after` is malformed. Pass a nextCursor as it was given.");
}

}  // namespace easel
