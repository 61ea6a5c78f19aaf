#include "base/net/http_client.h"

#include <netdb.h>
#include <netinet/in.h>

#include <ranges>

#include "base/gzip.h"
#include "base/net/curl_multi.h"
#include "base/net/helper_thread.h"
#include "base/net/http_transfer.h"
#include "base/net/waiting.h"

namespace easel {
namespace {

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

// Changes the request as a browser would for a redirect.
void redirect(OutboundRequest& request, int status, bool leaves_origin) {
  const bool only_reads = request.method == "GET" || request.method == "HEAD";
  if ((status == 303 && !only_reads) || (status < 303 && request.method == "POST")) {
    request.method = "GET";
    request.body.reset();
    for (const char* name :
         {"content-type", "content-encoding", "content-language", "content-location"}) {
      request.headers.remove(name);
    }
  }
  if (!leaves_origin) return;
  for (const char* name : {"authorization", "proxy-authorization", "cookie", "x-api-key", "api-key",
                           "x-auth-token", "host"}) {
    request.headers.remove(name);
  }
}

// Easel inflates the body itself, because libcurl takes a stream that was cut short for a whole
// one. Some servers put a charset or "none" in the header, and browsers then take the body as it
// is.
Result<> inflate_body(OutboundReply& reply) {
  if (reply.body.empty()) return {};
  const std::string header = to_lower(reply.headers.joined("content-encoding"));
  const std::vector<std::string_view> codings = split(header, ',');
  if (codings.size() > limits::content_codings_max)
    return fail("the reply has more than {} encodings (content_codings_max)",
                limits::content_codings_max);
  for (const std::string_view entry : std::views::reverse(codings)) {
    const std::string_view coding = trim(entry);
    if (coding == "zstd" || coding.ends_with("compress"))
      return fail("the reply has the Content-Encoding {}. Ask only for gzip, deflate or br.",
                  shorten(coding, 40));
    if (coding != "gzip" && coding != "x-gzip" && coding != "deflate" && coding != "br") continue;
    const auto decompress = coding == "br"        ? inflate_brotli
                            : coding == "deflate" ? inflate_deflated
                                                  : gunzip;
    Result<std::string> inflated = decompress(reply.body, limits::fetch_bytes_max);
    if (!inflated) return fail("cannot inflate the reply: {}", inflated.error().message);
    reply.body = std::move(*inflated);
  }
  return {};
}

// Only a local network gives such a name an address.
bool is_local_name(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  static constexpr std::array<std::string_view, 9> endings = {
      ".corp", ".home",  ".home.arpa", ".internal", ".intranet",
      ".lan",  ".local", ".localhost", ".svc"};
  return !host.contains('.') || std::ranges::any_of(endings, [&](std::string_view ending) {
    return host.ends_with(ending);
  });
}

// It blocks. A network behind a proxy may have no way to look up public names, so a name that is
// not found passes, unless it is a local one and the guard refuses private addresses.
Result<> judge_host(const std::string& host, const AddressGuard& guard) {
  addrinfo* first = nullptr;
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  const bool is_found = getaddrinfo(host.c_str(), nullptr, &wanted, &first) == 0;
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> found(first, freeaddrinfo);
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    if (const std::string refusal = guard(*each->ai_addr); !refusal.empty())
      return fail("{}", refusal);
  }
  const sockaddr_in any_private{.sin_family = AF_INET, .sin_addr = {htonl(0x0a'00'00'00)}};
  if (!is_found && is_local_name(host) &&
      !guard(reinterpret_cast<const sockaddr&>(any_private)).empty())
    return fail("{} is a name of a private network, and so is refused", shorten(host, 100));
  return {};
}

}  // namespace

std::string refuse_link_local(const sockaddr& address) {
  return is_link_local(address) ? "link-local addresses are refused" : "";
}

bool is_safe_method(std::string_view method) {
  return std::ranges::any_of(std::array{"GET", "HEAD", "OPTIONS"},
                             [&](const char* safe) { return equals_ignoring_case(method, safe); });
}

HttpClient::HttpClient(EventLoop& loop, HttpSettings settings, AddressGuard guard)
    : loop_(loop), settings_(std::move(settings)), guard_(std::move(guard)) {}

HttpClient::~HttpClient() = default;

Task<Result<OutboundReply>> HttpClient::send(OutboundRequest request) {
  if (!is_http_token(request.method))
    co_return invalid("\"{}\" is not an HTTP method", request.method);
  for (const auto& [name, value] : request.headers.entries()) CO_TRY(check_header(name, value));
  HttpUrl url = CO_TRY(parse_http_url(request.url));
  if (!multi_) multi_ = std::make_unique<CurlMulti>(loop_);

  const Milliseconds timeout = request.timeout;
  bool was_sent = false;
  std::optional<Result<OutboundReply>> reply = co_await with_timeout(
      loop_, timeout, follow_redirects(std::move(request), std::move(url), was_sent));
  if (!reply) reply.emplace(fail("timed out after {}ms", timeout.count()));
  if (!*reply) reply->error().may_have_happened = was_sent;
  co_return std::move(*reply);
}

Task<Result<OutboundReply>> HttpClient::follow_redirects(OutboundRequest request, HttpUrl url,
                                                         bool& was_sent) {
  for (int redirects = 0; redirects <= limits::redirects_max; ++redirects) {
    if (settings_.uses_proxy_for(url.host)) CO_TRY(co_await judge_proxied_host(url.host));

    HttpTransfer transfer(request, url, settings_, guard_, was_sent);
    const CURLcode code = co_await multi_->perform(transfer.handle());

    OutboundReply reply = CO_TRY(transfer.finish(code));
    reply.was_redirected = redirects > 0;

    const bool leads_on = is_redirect(reply.status) && reply.headers.contains("location");
    const std::string_view location = reply.headers.get("location");
    Result<HttpUrl> next = leads_on ? resolve_http_url(url, location) : Result<HttpUrl>();
    if (!leads_on || !request.follow_redirects) {
      reply.location = next ? next->text : location;
      CO_TRY(inflate_body(reply));
      co_return reply;
    }
    if (!next) co_return Failure(next.error());
    redirect(request, reply.status, next->origin != url.origin);
    url = std::move(*next);
  }
  co_return fail("more than {} redirects (redirects_max)", limits::redirects_max);
}

// Through a proxy, the socket's address says nothing of the site's.
Task<Result<>> HttpClient::judge_proxied_host(std::string host) {
  HelperThread thread(loop_);
  co_return co_await thread.run<void>(
      [host, guard = guard_](HelperThread::Abandoned) { return judge_host(host, guard); });
}

Milliseconds parse_retry_after(const std::string& value) {
  constexpr double seconds_max = std::chrono::seconds(limits::retry_after_max).count();
  const double seconds = parse_number(value).value_or(
      std::difftime(curl_getdate(value.c_str(), nullptr), std::time(nullptr)));
  return Milliseconds(static_cast<long>(std::clamp(seconds, 0.0, seconds_max) * 1000));
}

}  // namespace easel
