#include "base/net/url.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace easel {
namespace {

using CurlUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string decode_query_part(std::string_view part) {
  std::string text(part);
  std::ranges::replace(text, '+', ' ');
  return percent_decode(text);
}

std::string url_part(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const CurlText owner(text, curl_free);
  return text != nullptr ? text : "";
}

std::string escape_unsafe(std::string_view part, std::string_view unsafe) {
  std::string escaped;
  for (const char c : part) {
    const bool is_safe = c > ' ' && c < 0x7f && !unsafe.contains(c);
    escaped += is_safe ? std::string(1, c) : percent_encode({&c, 1});
  }
  return escaped;
}

// libcurl takes out `.` and `..`, but not where they are escaped.
std::string with_plain_dots(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, '/')) {
    const std::string plain = segment.size() <= 6 ? percent_decode(segment) : "";
    segments.emplace_back(plain == "." || plain == ".." ? plain : segment);
  }
  return join(segments, "/");
}

// libcurl refuses in a URL what a browser would escape. This follows the WHATWG URL Standard.
std::string escape_like_a_browser(std::string_view reference) {
  std::string url(trim(split_once(reference, '#').first));
  std::erase_if(url, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  const std::size_t query_start = std::min(url.find('?'), url.size());
  std::ranges::replace(std::span(url).first(query_start), '\\', '/');

  const std::string_view text = url;
  const std::size_t slashes = text.find('/');
  const bool has_host = slashes < query_start && text.substr(slashes).starts_with("//") &&
                        (slashes == 0 || text[slashes - 1] == ':');
  const std::size_t path_start = has_host ? std::min(text.find('/', slashes + 2), query_start) : 0;
  const std::string path = with_plain_dots(text.substr(path_start, query_start - path_start));
  return std::string(text.substr(0, path_start)) + escape_unsafe(path, "\"<>`{}") +
         escape_unsafe(text.substr(query_start), "\"<>'");
}

// `url` holds the base, if there is one.
Result<HttpUrl> read_http_url(CURLU* url, std::string_view reference) {
  const CURLUcode status =
      curl_url_set(url, CURLUPART_URL, escape_like_a_browser(reference).c_str(), 0);
  const std::string scheme = url_part(url, CURLUPART_SCHEME);
  if (status != CURLUE_OK || (scheme != "http" && scheme != "https"))
    return invalid("\"{}\" is not an absolute http or https URL", shorten(reference, 200));
  std::string host = to_lower(url_part(url, CURLUPART_HOST));
  std::string origin =
      fmt::format("{}://{}:{}", scheme, host, url_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return HttpUrl{url_part(url, CURLUPART_URL), std::move(origin), std::move(host)};
}

}  // namespace

std::string percent_decode(std::string_view text) {
  if (!text.contains('%')) return std::string(text);
  int size = 0;
  const CurlText decoded(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string percent_encode(std::string_view text) {
  if (text.empty()) return "";  // libcurl reads a size of 0 as "up to the NUL"
  const CurlText encoded(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())),
                         curl_free);
  if (!encoded) throw std::length_error("The text is too long to be part of a URL");
  return encoded.get();
}

std::vector<NamedText> parse_query(std::string_view query) {
  std::vector<NamedText> pairs;
  for (const std::string_view pair : split(query, '&')) {
    if (pair.empty()) continue;
    const auto [name, value] = split_once(pair, '=');
    pairs.emplace_back(decode_query_part(name), decode_query_part(value));
  }
  return pairs;
}

std::optional<ServerUrl> parse_server_url(const std::string& text) {
  const CurlUrl url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart which) { return percent_decode(url_part(url.get(), which)); };
  ServerUrl parts{part(CURLUPART_SCHEME),
                  part(CURLUPART_USER),
                  part(CURLUPART_PASSWORD),
                  part(CURLUPART_HOST),
                  {},
                  part(CURLUPART_PATH)};
  std::erase_if(parts.host, [](char c) { return c == '[' || c == ']'; });
  if (const std::string port = part(CURLUPART_PORT); !port.empty()) parts.port = std::stoi(port);
  return parts;
}

Result<HttpUrl> parse_http_url(const std::string& text) {
  const CurlUrl url(curl_url(), curl_url_cleanup);
  return read_http_url(url.get(), text);
}

Result<HttpUrl> resolve_http_url(const HttpUrl& base, std::string_view reference) {
  if (trim(split_once(reference, '#').first).empty()) return base;
  const CurlUrl url(curl_url(), curl_url_cleanup);
  curl_url_set(url.get(), CURLUPART_URL, base.text.c_str(), 0);
  return read_http_url(url.get(), reference);
}

}  // namespace easel
