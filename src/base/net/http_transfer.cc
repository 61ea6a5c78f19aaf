#include "base/net/http_transfer.h"

#include <openssl/ssl.h>

#include "base/charset.h"
#include "base/net/trust.h"

namespace easel {
namespace {

// Many servers close a connection that has been idle for five seconds, and a request that is sent
// at that moment fails. So a request that may not be repeated reuses only a connection that has
// been idle for less than this.
constexpr long idle_seconds_max = 3;

// The Fetch Standard sends a character as one byte. Text that does not fit that stays UTF-8.
std::string to_header_bytes(const std::string& text) {
  if (is_plain_ascii(text)) return text;
  const std::u16string units = to_utf16(text);
  if (std::ranges::any_of(units, [](char16_t unit) { return unit > 0xff; })) return text;
  return {units.begin(), units.end()};
}

std::string from_header_bytes(std::string_view bytes) {
  Result<std::string> text = decode_text(bytes, "", BadBytes::refuse);
  return text ? std::move(*text) : decode_text(bytes, "ISO-8859-1", BadBytes::replace).value();
}

}  // namespace

HttpTransfer::HttpTransfer(const OutboundRequest& request, const HttpUrl& url,
                           const HttpSettings& settings, const AddressGuard& guard,
                           bool& has_sent_a_write)
    : settings_(settings),
      guard_(guard),
      has_sent_a_write_(has_sent_a_write),
      bytes_wanted_(request.bytes_wanted),
      is_proxied_(settings.uses_proxy_for(url.host)),
      may_be_repeated_(is_safe_method(request.method)) {
  reply_.url = url.text;
  set(CURLOPT_URL, url.text.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  // Over HTTP/2, libcurl 7.88 can lose a reply that comes before the upload has ended.
  const long version =
      settings.uses_http2_for(url.host) ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1;
  set(CURLOPT_HTTP_VERSION, version);
  // Both are set even where they are empty, or libcurl would take them from the environment.
  set(CURLOPT_PROXY, is_proxied_ ? settings.proxy.c_str() : "");
  set(CURLOPT_NOPROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);

  set(CURLOPT_USERAGENT, "easel/" EASEL_VERSION);
  set(CURLOPT_ERRORBUFFER, curl_error_.data());

  set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
  set(CURLOPT_OPENSOCKETDATA, this);
  set(CURLOPT_PREREQFUNCTION, before_sending);
  set(CURLOPT_PREREQDATA, this);
  set(CURLOPT_HEADERFUNCTION, on_header_line);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, this);

  if (!may_be_repeated_) set(CURLOPT_MAXAGE_CONN, idle_seconds_max);
  set_trust(request);
  set_method_and_body(request);
  set_headers(request.headers);
}

HttpTransfer::~HttpTransfer() {
  curl_easy_cleanup(handle_);
  curl_slist_free_all(header_lines_);
}

Result<OutboundReply> HttpTransfer::finish(CURLcode code) {
  if (code != CURLE_OK && !reply_.is_cut) {
    // On a new connection libcurl tries again by itself, and may fail before it is stopped.
    const bool has_tried_again = code == CURLE_ABORTED_BY_CALLBACK || code == CURLE_COULDNT_CONNECT;
    if (was_sent_ && has_tried_again)
      return fail("the connection was closed with no reply, so the request may have taken effect");
    if (!refusal_.empty()) return fail("{}", refusal_);
    return fail("{}", curl_error_[0] != '\0' ? curl_error_.data() : curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
  reply_.status = static_cast<int>(status);
  return std::move(reply_);
}

void HttpTransfer::set_trust(const OutboundRequest& request) {
  if (!request.pinned_key.empty()) {
    set(CURLOPT_PINNEDPUBLICKEY, request.pinned_key.c_str());
    set(CURLOPT_SSL_VERIFYPEER, 0L);
    set(CURLOPT_SSL_VERIFYHOST, 0L);
    return;
  }
  set(CURLOPT_SSL_CTX_FUNCTION, add_authorities);
  set(CURLOPT_SSL_CTX_DATA, this);
}

void HttpTransfer::set_method_and_body(const OutboundRequest& request) {
  const std::string& method = request.method;
  if (request.body || method == "POST" || method == "PUT" || method == "PATCH") {
    set(CURLOPT_POSTFIELDSIZE_LARGE,
        static_cast<curl_off_t>(request.body ? request.body->size() : 0));
    set(CURLOPT_POSTFIELDS, request.body ? request.body->data() : "");
  }
  set(CURLOPT_CUSTOMREQUEST, method.c_str());
  if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
}

void HttpTransfer::set_headers(const Headers& headers) {
  const auto add = [this](const std::string& line) {
    header_lines_ = curl_slist_append(header_lines_, line.c_str());
  };
  // To libcurl, "Name;" is an empty header and "Name:" is none.
  for (const auto& [name, value] : headers.entries()) {
    if (!is_framing_header(name))
      add(trim(value).empty() ? name + ";" : fmt::format("{}: {}", name, to_header_bytes(value)));
  }
  // A part of a compressed stream could not be inflated.
  if (!headers.contains("accept-encoding"))
    add(headers.contains("range") ? "Accept-Encoding: identity" : "Accept-Encoding: gzip");
  if (!headers.contains("content-type")) add("Content-Type:");
  add("Expect:");
  set(CURLOPT_HTTPHEADER, header_lines_);
}

// Judges the address that is really connected to, whatever the URL called it. The server's owner
// has chosen the proxy, and HttpClient judges the site behind it.
curl_socket_t HttpTransfer::open_socket(void* self, curlsocktype, curl_sockaddr* address) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  if (!transfer.is_proxied_) {
    if (std::string refusal = transfer.guard_(address->addr); !refusal.empty()) {
      transfer.refusal_ = std::move(refusal);
      return CURL_SOCKET_BAD;
    }
  }
  return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

// libcurl loads the system's authorities, and does not look at SSL_CERT_FILE.
CURLcode HttpTransfer::add_authorities(CURL*, void* context, void* self) {
  const HttpSettings& settings = static_cast<HttpTransfer*>(self)->settings_;
  X509_STORE* store = SSL_CTX_get_cert_store(static_cast<SSL_CTX*>(context));
  for (const std::string& file : {trusted_certificates_file(), settings.ca_file}) {
    const bool is_added = !file.empty() && file != X509_get_default_cert_file();
    if (is_added && X509_STORE_load_file(store, file.c_str()) != 1) return CURLE_SSL_CACERT_BADFILE;
  }
  return CURLE_OK;
}

// When a reused connection dies with no reply, libcurl sends the request again, whatever its
// method. The server may have acted on the first. An HTTP/2 stream that was refused fails too,
// since libcurl does not say which of the two happened.
int HttpTransfer::before_sending(void* self, char*, char*, int, int) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  if (transfer.may_be_repeated_) return CURL_PREREQFUNC_OK;
  transfer.has_sent_a_write_ = true;
  return std::exchange(transfer.was_sent_, true) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

std::size_t HttpTransfer::on_header_line(char* data, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) {
    transfer.reply_.headers = {};  // those so far belonged to an interim reply
  } else if (const auto [name, value] = split_once(line, ':'); line.contains(':')) {
    transfer.reply_.headers.add(to_lower(name), from_header_bytes(trim(value)));
  }
  return transfer.count(size);
}

std::size_t HttpTransfer::on_body(char* data, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  OutboundReply& reply = transfer.reply_;
  reply.body.append(data, size);
  reply.is_cut = transfer.bytes_wanted_ && reply.body.size() > *transfer.bytes_wanted_;
  if (!reply.is_cut) return transfer.count(size);
  reply.body.resize(*transfer.bytes_wanted_);
  return 0;
}

// Returning less than it gave makes libcurl stop.
std::size_t HttpTransfer::count(std::size_t size) {
  received_ += size;
  if (received_ <= limits::fetch_bytes_max) return size;
  refusal_ = fmt::format("the reply is larger than {} MB (fetch_bytes_max)",
                         limits::fetch_bytes_max / limits::mib);
  return 0;
}

}  // namespace easel
