#pragma once

#include <curl/curl.h>

#include "base/net/http_client.h"
#include "base/net/url.h"

namespace easel {

// One request and its reply, without redirects. The arguments must outlive it.
class HttpTransfer {
 public:
  HttpTransfer(const OutboundRequest& request, const HttpUrl& url, const HttpSettings& settings,
               const AddressGuard& guard, bool& has_sent_a_write);
  HttpTransfer(const HttpTransfer&) = delete;
  HttpTransfer& operator=(const HttpTransfer&) = delete;
  ~HttpTransfer();

  CURL* handle() const { return handle_; }
  // The body is as it came.
  Result<OutboundReply> finish(CURLcode code);

 private:
  template <class T>
  void set(CURLoption option, T value) {
    curl_easy_setopt(handle_, option, value);
  }

  void set_trust(const OutboundRequest& request);
  void set_method_and_body(const OutboundRequest& request);
  void set_headers(const Headers& headers);

  static curl_socket_t open_socket(void* self, curlsocktype, curl_sockaddr* address);
  static CURLcode add_authorities(CURL*, void* context, void* self);
  static int before_sending(void* self, char*, char*, int, int);
  static std::size_t on_header_line(char* data, std::size_t, std::size_t size, void* self);
  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self);
  std::size_t count(std::size_t size);

  const HttpSettings& settings_;
  const AddressGuard& guard_;
  bool& has_sent_a_write_;
  std::optional<std::size_t> bytes_wanted_;
  bool is_proxied_;
  bool may_be_repeated_;
  bool was_sent_ = false;
  CURL* handle_ = curl_easy_init();
  curl_slist* header_lines_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> curl_error_{};
  std::string refusal_;
  std::size_t received_ = 0;
  OutboundReply reply_;
};

}  // namespace easel
