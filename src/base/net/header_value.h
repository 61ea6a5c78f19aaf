#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/net/http_message.h"

namespace easel {

// A header of the form `main; name=value; name="value"`, such as Content-Type.
struct HeaderValue {
  explicit HeaderValue(std::string_view text);

  // Null if absent. `name` is in lower case.
  const std::string* find(std::string_view name) const;
  std::string get(std::string_view name) const;

  std::string main;  // in lower case
  std::vector<NamedText> parameters;
};

// application/json, and types such as application/problem+json.
bool is_json_type(std::string_view media_type);
bool is_text_type(std::string_view media_type);
// `range` is a type, `image/*` or `*/*`. Both are in lower case.
bool matches_media_range(std::string_view media_type, std::string_view range);

}  // namespace easel
