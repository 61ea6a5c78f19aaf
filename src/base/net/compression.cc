#include "base/net/compression.h"

#include "base/gzip.h"
#include "base/limits.h"
#include "base/net/header_value.h"

namespace easel {
namespace {

bool accepts_gzip(std::string_view accepted) {
  return std::ranges::any_of(split(accepted, ','), [](std::string_view entry) {
    const HeaderValue coding(entry);
    return coding.main == "gzip" && parse_number(coding.get("q")) != 0;
  });
}

}  // namespace

void compress_if_accepted(const Headers& request_headers, HttpResponse& response) {
  if (response.body.size() < limits::gzip_reply_bytes_min || response.status == 206 ||
      response.headers.contains("Content-Encoding"))
    return;
  const std::string type = HeaderValue(response.headers.get("Content-Type")).main;
  if (!is_json_type(type) && !is_text_type(type)) return;
  response.headers.add("Vary", "Accept-Encoding");
  if (!accepts_gzip(request_headers.get("Accept-Encoding"))) return;
  response.headers.add("Content-Encoding", "gzip");
  response.body = gzip(response.body);
}

}  // namespace easel
