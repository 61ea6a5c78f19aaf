#include "net/url.h"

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

// libcurl refuses in a URL what a browser would escape.
std::string escape_like_a_browser(std::string_view url) {
  const auto path_start = std::min(url.find_first_of("/?", url.find("//") + 2), url.size());
  std::string escaped(url.substr(0, path_start));
  for (const char c : url.substr(path_start)) {
    const bool is_safe = c > ' ' && c < 0x7f && !std::string_view("\"<>").contains(c);
    escaped += is_safe ? std::string(1, c) : percent_encode({&c, 1});
  }
  return escaped;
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
  const CURLUcode status =
      curl_url_set(url.get(), CURLUPART_URL, escape_like_a_browser(trim(text)).c_str(), 0);
  const std::string scheme = url_part(url.get(), CURLUPART_SCHEME);
  if (status != CURLUE_OK || (scheme != "http" && scheme != "https")) {
    return invalid("\"{}\" is not an absolute http or https URL", shorten(text, 200));
  }
  return HttpUrl{
      .text = url_part(url.get(), CURLUPART_URL),
      .origin = fmt::format("{}://{}:{}", scheme, to_lower(url_part(url.get(), CURLUPART_HOST)),
                            url_part(url.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT))};
}

}  // namespace easel
