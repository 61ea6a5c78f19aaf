#include "base/net/http_wire.h"

#include <cstdint>
#include <iterator>
#include <utility>

// Asio 1.81 uses std::exchange without including <utility>, so it comes second.
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "base/clock.h"
#include "base/limits.h"
#include "base/net/caller.h"

namespace easel {
namespace {

namespace http = boost::beast::http;
using BeastError = boost::beast::error_code;
using BeastText = boost::beast::string_view;

constexpr std::size_t usual_header_count = 12;
// A Content-Length costs its sender nothing, so no more than this is reserved for a body in
// advance.
constexpr std::size_t promised_bytes_trusted = 128 * limits::kib;

// A client that takes the server for a proxy sends a whole URL. This takes its host off the front.
std::optional<std::string> take_authority(std::string_view& target) {
  if (target.starts_with('/')) return std::nullopt;
  const auto [scheme, rest] = split_once(target, ':');
  const bool is_http =
      equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https");
  if (!is_http || !rest.starts_with("//")) return std::nullopt;
  const std::size_t end = std::min(rest.find_first_of("/?", 2), rest.size());
  target = rest.substr(end);
  return std::string(rest.substr(2, end - 2));
}

bool is_host_text(std::string_view host) { return is_word(host, "-._~%:[]"); }

std::string_view current_date() {
  static std::chrono::sys_seconds written;
  static std::string text;
  const auto now = std::chrono::floor<std::chrono::seconds>(wall_time());
  if (written != now) text = to_http_date(now);
  written = now;
  return text;
}

}  // namespace

// Has Beast write straight into an HttpRequest.
class RequestParser::Reader final : public http::basic_parser<true> {
 public:
  explicit Reader(std::size_t body_bytes_max) {
    header_limit(limits::header_bytes_max);
    body_limit(body_bytes_max);
  }

  HttpRequest request;
  bool is_http_1_0 = false;
  std::optional<std::string> authority;  // of a target that is a whole URL

 private:
  void on_request_impl(http::verb, BeastText method, BeastText target, int version,
                       BeastError&) override {
    is_http_1_0 = version == 10;
    request.method = method;
    std::string_view rest = target;
    authority = take_authority(rest);
    request.target = rest;
    if (authority && !rest.starts_with('/')) request.target.insert(0, "/");
    request.headers.reserve(usual_header_count);
  }

  void on_field_impl(http::field, BeastText name, BeastText value, BeastError&) override {
    if (!in_body_) request.headers.add(name, value);  // trailers are dropped
  }

  void on_header_impl(BeastError& error) override {
    in_body_ = true;
    // Beast would take such a request for one without a body, and its body for the next request.
    if (request.headers.contains("transfer-encoding") &&
        !equals_ignoring_case(request.headers.joined("transfer-encoding"), "chunked")) {
      error = http::error::bad_transfer_encoding;
    }
  }

  std::size_t on_body_impl(BeastText bytes, BeastError&) override {
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, BeastText bytes, BeastError& error) override {
    return on_body_impl(bytes, error);
  }
  void on_response_impl(int, BeastText, int, BeastError&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& length, BeastError&) override {
    request.body.reserve(std::min<std::uint64_t>(length.value_or(0), promised_bytes_trusted));
  }
  void on_chunk_header_impl(std::uint64_t, BeastText, BeastError&) override {}
  void on_finish_impl(BeastError&) override {}

  bool in_body_ = false;
};

RequestParser::RequestParser(std::size_t body_bytes_max)
    : body_bytes_max_(body_bytes_max), reader_(std::make_unique<Reader>(body_bytes_max)) {}

RequestParser::~RequestParser() = default;

std::optional<HttpResponse> RequestParser::consume(std::string& unread) {
  // Some clients end a body with a line break that its length does not count.
  if (!reader_->got_some()) unread.erase(0, unread.find_first_not_of("\r\n"));

  BeastError error;
  std::size_t used = 0;
  while (!error && used < unread.size() && !reader_->is_done()) {
    used += reader_->put(boost::asio::const_buffer(&unread[used], unread.size() - used), error);
  }
  unread.erase(0, used);

  const bool needs_more = error == http::error::need_more;
  if (error == http::error::header_limit ||
      (needs_more && unread.size() > limits::header_bytes_max)) {
    return message_response(431, fmt::format("Request headers exceed the {}KB limit",
                                             limits::header_bytes_max / limits::kib));
  }
  if (error == http::error::body_limit) {
    return message_response(413, body_too_large(body_bytes_max_).error().message);
  }
  if (error && !needs_more)
    return message_response(400, "Malformed HTTP request: " + error.message());
  if (!has_header()) return std::nullopt;
  // The host chooses the project, so it must be beyond doubt.
  const auto is_host = [](const NamedText& header) {
    return equals_ignoring_case(header.first, "host");
  };
  const auto hosts = std::ranges::count_if(so_far().headers.entries(), is_host);
  if (hosts > 1 || (hosts == 0 && !reader_->is_http_1_0))
    return message_response(400, "Malformed HTTP request: it needs exactly one Host header");
  // RFC 9112, 3.2.2: the host of an absolute URL overrides the Host header.
  if (reader_->authority) reader_->request.headers.set("Host", *reader_->authority);
  const std::string_view host = so_far().headers.get("host");
  if (!is_host_text(host) && (!host.empty() || reader_->authority))
    return message_response(400, "Malformed HTTP request: its host is not a name with a port");
  return std::nullopt;
}

bool RequestParser::has_header() const { return reader_->is_header_done(); }
bool RequestParser::is_done() const { return reader_->is_done(); }
bool RequestParser::keep_alive() const { return reader_->keep_alive(); }

bool RequestParser::expects_continue() const {
  return !reader_->is_http_1_0 &&
         equals_ignoring_case(so_far().headers.get("expect"), "100-continue");
}

const HttpRequest& RequestParser::so_far() const { return reader_->request; }

HttpRequest RequestParser::take() {
  return std::move(std::exchange(reader_, std::make_unique<Reader>(body_bytes_max_))->request);
}

Failure body_too_large(std::size_t body_bytes_max) {
  return fail(ErrorCode::too_large, "Request body exceeds the {}KB limit",
              body_bytes_max / limits::kib);
}

std::string_view status_text(int status) {
  const http::status known = http::int_to_status(status);
  return known == http::status::unknown ? std::string_view()
                                        : std::string_view(http::obsolete_reason(known));
}

bool status_has_body(int status) { return status != 204 && status != 304; }

std::string response_head(const HttpResponse& response, std::string_view request_id,
                          bool keep_alive) {
  std::string head;
  head.reserve(512);
  const auto add = [&head](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  head.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
  head.append(status_text(response.status)).append("\r\n");
  for (const auto& [name, value] : response.headers.entries()) add(name, value);
  if (!response.headers.contains("date")) add("Date", current_date());
  if (!response.headers.contains(request_id_header)) add(request_id_header, request_id);
  if (status_has_body(response.status) && !response.more)
    add("Content-Length", std::to_string(response.body.size()));
  add("Connection", keep_alive ? "keep-alive" : "close");
  return head += "\r\n";
}

}  // namespace easel
