#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/limits.h"
#include "base/net/address_guard.h"
#include "base/net/event_loop.h"
#include "base/net/http_message.h"
#include "base/net/http_settings.h"
#include "base/result.h"
#include "base/task.h"

namespace easel {

struct OutboundRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::optional<std::string> body;
  Milliseconds timeout = limits::fetch_timeout_default;  // for all redirects together
  bool follow_redirects = true;
  std::optional<std::size_t> bytes_wanted;  // the rest of a longer body is left unread
  // The server must have this key, whatever its certificate names and whoever has signed that.
  std::string pinned_key;
};

struct OutboundReply : HttpResponse {
  std::string url;  // after redirects
  bool was_redirected = false;

  std::string location;  // of a redirect that was not followed
  bool is_cut = false;   // at bytes_wanted

  bool is_success() const { return status >= 200 && status < 300; }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): journals store all of these.
  auto members() { return std::tie(status, headers, body, url, was_redirected, location, is_cut); }
  auto members() const {
    return std::tie(status, headers, body, url, was_redirected, location, is_cut);
  }
};  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

class CurlMulti;
struct HttpUrl;

// Why no connection may be made to the address, or "".
using AddressGuard = std::function<std::string(const sockaddr& address)>;
std::string refuse_link_local(const sockaddr& address);

// Makes HTTP requests on the event loop, over connections that it keeps. It shares no
// connection with a client that has another guard, and sends a request that may have an effect only
// once. It must outlive its requests.
class HttpClient {
 public:
  explicit HttpClient(EventLoop& loop, HttpSettings settings = {},
                      AddressGuard guard = refuse_link_local);
  ~HttpClient();

  // Any status is a reply; only a request that gets none fails. The body arrives inflated.
  // A failure says whether a request that may have an effect had gone out.
  Task<Result<OutboundReply>> send(OutboundRequest request);

 private:
  Task<Result<OutboundReply>> follow_redirects(OutboundRequest request, HttpUrl url,
                                               bool& was_sent);
  Task<Result<>> judge_proxied_host(std::string host);

  EventLoop& loop_;
  HttpSettings settings_;
  AddressGuard guard_;
  std::unique_ptr<CurlMulti> multi_;  // made at first use: it loads the TLS library
};

// True for a method that only reads, in any letter case.
bool is_safe_method(std::string_view method);

// How long a Retry-After header asks to wait. Zero if it does not say.
Milliseconds parse_retry_after(const std::string& value);

}  // namespace easel
