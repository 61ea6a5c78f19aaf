#include "net/http_client.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/gzip.h"
#include "net/address_guard.h"
#include "net/curl_multi.h"
#include "net/url.h"

namespace easel {
namespace {

// One request and its reply, without redirects. `request` must outlive it.
class Transfer {
 public:
  Transfer(const OutboundRequest& request, const HttpUrl& url, Milliseconds time_left,
           const AddressGuard& guard)
      : guard_(guard), bytes_wanted_(request.bytes_wanted) {
    reply_.url = url.text;
    set(CURLOPT_URL, url.text.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PROXY, "");  // through a proxy, the guard would see only the proxy's address
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT_MS, std::max<long>(time_left.count(), 1));
    set(CURLOPT_USERAGENT, "easel/" EASEL_VERSION);
    set(CURLOPT_ERRORBUFFER, curl_error_.data());
    set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    set(CURLOPT_OPENSOCKETDATA, this);
    set(CURLOPT_HEADERFUNCTION, on_header_line);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    if (!request.pinned_key.empty()) {
      set(CURLOPT_PINNEDPUBLICKEY, request.pinned_key.c_str());
      set(CURLOPT_SSL_VERIFYPEER, 0L);
      set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    set_method_and_body(request);
    set_headers(request.headers);
  }

  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_easy_cleanup(handle_);
    curl_slist_free_all(header_lines_);
  }

  CURL* handle() const { return handle_; }

  Result<OutboundReply> finish(CURLcode code) {
    if (code != CURLE_OK && !reply_.is_cut) {
      if (!refusal_.empty()) return fail("{}", refusal_);
      return fail("{}", curl_error_[0] != '\0' ? curl_error_.data() : curl_easy_strerror(code));
    }
    long status = 0;
    curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
    reply_.status = static_cast<int>(status);

    // Inflated here, because libcurl takes a stream that was cut short for a whole one.
    const std::string encoding = to_lower(reply_.headers.get("content-encoding"));
    if ((encoding.ends_with("gzip") || encoding == "deflate") && !reply_.body.empty()) {
      auto inflated = gunzip(reply_.body, limits::fetch_bytes_max);
      if (!inflated) return fail("cannot inflate the reply: {}", inflated.error().message);
      reply_.body = std::move(*inflated);
    } else if (!encoding.empty() && encoding != "identity" && !reply_.body.empty()) {
      return fail("the reply has the Content-Encoding {}. Ask only for gzip or deflate.",
                  shorten(encoding, 40));
    }
    return std::move(reply_);
  }

  // Empty unless the reply is a redirect.
  std::string redirect_url() const {
    const char* url = nullptr;
    curl_easy_getinfo(handle_, CURLINFO_REDIRECT_URL, &url);
    return url != nullptr ? url : "";
  }

 private:
  template <class T>
  void set(CURLoption option, T value) {
    curl_easy_setopt(handle_, option, value);
  }

  void set_method_and_body(const OutboundRequest& request) {
    const std::string& method = request.method;
    if (request.body || method == "POST" || method == "PUT" || method == "PATCH") {
      set(CURLOPT_POSTFIELDSIZE_LARGE,
          static_cast<curl_off_t>(request.body ? request.body->size() : 0));
      set(CURLOPT_POSTFIELDS, request.body ? request.body->data() : "");
    }
    set(CURLOPT_CUSTOMREQUEST, method.c_str());
    if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
  }

  void set_headers(const Headers& headers) {
    const auto add = [this](const std::string& line) {
      header_lines_ = curl_slist_append(header_lines_, line.c_str());
    };
    // To libcurl, "Name;" is an empty header and "Name:" is none.
    for (const auto& [name, value] : headers.entries()) {
      if (!is_framing_header(name))
        add(value.empty() ? name + ";" : fmt::format("{}: {}", name, value));
    }
    if (!headers.contains("accept-encoding")) add("Accept-Encoding: gzip");
    if (!headers.contains("content-type")) add("Content-Type:");
    add("Expect:");
    set(CURLOPT_HTTPHEADER, header_lines_);
  }

  // Judges the address that is really connected to, whatever the URL called it.
  static curl_socket_t open_socket(void* self, curlsocktype, curl_sockaddr* address) {
    auto& transfer = *static_cast<Transfer*>(self);
    if (std::string refusal = transfer.guard_(address->addr); !refusal.empty()) {
      transfer.refusal_ = std::move(refusal);
      return CURL_SOCKET_BAD;
    }
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  }

  static std::size_t on_header_line(char* data, std::size_t, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    const std::string_view line(data, size);
    if (line.starts_with("HTTP/")) {
      transfer.reply_.headers = {};  // those so far belonged to an interim reply
    } else if (const auto [name, value] = split_once(line, ':'); line.contains(':')) {
      transfer.reply_.headers.add(to_lower(name), trim(value));
    }
    return transfer.count(size);
  }

  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    OutboundReply& reply = transfer.reply_;
    reply.body.append(data, size);
    reply.is_cut = transfer.bytes_wanted_ && reply.body.size() > *transfer.bytes_wanted_;
    if (!reply.is_cut) return transfer.count(size);
    reply.body.resize(*transfer.bytes_wanted_);
    return 0;
  }

  // Returning less than it gave makes libcurl stop.
  std::size_t count(std::size_t size) {
    received_ += size;
    if (received_ <= limits::fetch_bytes_max) return size;
    refusal_ = fmt::format("the reply is larger than {} MB (fetch_bytes_max)",
                           limits::fetch_bytes_max / limits::mib);
    return 0;
  }

  const AddressGuard& guard_;
  std::optional<std::size_t> bytes_wanted_;
  CURL* handle_ = curl_easy_init();
  curl_slist* header_lines_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> curl_error_{};
  std::string refusal_;
  std::size_t received_ = 0;
  OutboundReply reply_;
};

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

// Changes the request as a browser would for a redirect.
void redirect(OutboundRequest& request, int status, bool leaves_origin) {
  if ((status == 303 && request.method != "HEAD") || (status < 303 && request.method == "POST")) {
    request.method = "GET";
    request.body.reset();
    request.headers.remove("content-type");
  }
  if (!leaves_origin) return;
  for (const char* name : {"authorization", "proxy-authorization", "cookie", "x-api-key", "api-key",
                           "x-auth-token", "host"}) {
    request.headers.remove(name);
  }
}

}  // namespace

std::string refuse_link_local(const sockaddr& address) {
  return is_link_local(address) ? "link-local addresses are refused" : "";
}

HttpClient::HttpClient(EventLoop& loop, AddressGuard guard)
    : loop_(loop), guard_(std::move(guard)) {}
HttpClient::~HttpClient() = default;

Task<Result<OutboundReply>> HttpClient::send(OutboundRequest request) {
  if (!is_http_token(request.method))
    co_return invalid("\"{}\" is not an HTTP method", request.method);
  for (const auto& [name, value] : request.headers.entries()) CO_TRY(check_header(name, value));
  HttpUrl url = CO_TRY(parse_http_url(request.url));
  if (!multi_) multi_ = std::make_unique<CurlMulti>(loop_);

  const Instant deadline = Clock::now() + request.timeout;
  for (int redirects = 0; redirects <= limits::redirects_max; ++redirects) {
    Transfer transfer(request, url, std::chrono::ceil<Milliseconds>(deadline - Clock::now()),
                      guard_);
    const CURLcode code = co_await multi_->perform(transfer.handle());
    if (code == CURLE_OPERATION_TIMEDOUT)
      co_return fail("timed out after {}ms", request.timeout.count());
    OutboundReply reply = CO_TRY(transfer.finish(code));

    if (is_redirect(reply.status)) reply.location = transfer.redirect_url();
    if (!request.follow_redirects || reply.location.empty()) co_return reply;
    HttpUrl next = CO_TRY(parse_http_url(reply.location));
    redirect(request, reply.status, next.origin != url.origin);
    url = std::move(next);
  }
  co_return fail("more than {} redirects (redirects_max)", limits::redirects_max);
}

Milliseconds parse_retry_after(const std::string& value) {
  constexpr double seconds_max = std::chrono::seconds(limits::retry_after_max).count();
  const double seconds = parse_number(value).value_or(
      std::difftime(curl_getdate(value.c_str(), nullptr), std::time(nullptr)));
  return Milliseconds(static_cast<long>(std::clamp(seconds, 0.0, seconds_max) * 1000));
}

}  // namespace easel
