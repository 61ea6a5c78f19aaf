#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/net/http_message.h"

// HTTP/1.1 as bytes. No I/O happens here.
namespace easel {

// Reads one request after another.
class RequestParser {
 public:
  explicit RequestParser(std::size_t body_bytes_max);
  ~RequestParser();

  // Takes what it can from the front of `unread`. Returns the reply to a request that is refused,
  // after which the connection is of no more use.
  std::optional<HttpResponse> consume(std::string& unread);
  bool has_header() const;
  bool is_done() const;
  const HttpRequest& so_far() const;
  // These two need the header.
  bool expects_continue() const;
  bool keep_alive() const;
  // Gives the request as far as it has come, and starts on the next.
  HttpRequest take();

 private:
  class Reader;
  std::size_t body_bytes_max_;
  std::unique_ptr<Reader> reader_;
};

Failure body_too_large(std::size_t body_bytes_max);

std::string_view status_text(int status);
bool status_has_body(int status);
// The status line and the headers, with the empty line that ends them.
std::string response_head(const HttpResponse& response, std::string_view request_id,
                          bool keep_alive);

}  // namespace easel
