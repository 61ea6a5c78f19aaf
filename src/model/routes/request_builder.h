#pragma once

#include <string>
#include <vector>

#include "base/net/http_message.h"
#include "model/items/item_settings.h"

namespace easel {

// A request as a tool or a test describes it. A list of values stands for a name that is repeated.
struct RequestDraft {
  Json params;
  Json query;
  Json headers;
  Json body;  // text is sent as it is; in a multipart form, {name, type, base64} is a file
};

struct BuiltRequest {
  HttpRequest http;
  std::vector<NamedText> params;
};

// `settings` are the route's.
Result<BuiltRequest> build_request(const ItemSettings& settings, const RequestDraft& draft);

// The type that the body is sent as.
std::string body_type_of(const ItemSettings& settings, const Json& headers);

}  // namespace easel
