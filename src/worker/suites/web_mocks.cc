#include "worker/suites/web_mocks.h"

#include <algorithm>

#include <re2/re2.h>

namespace easel {
namespace {

// A pattern with no query fits any query.
bool fits(const Json& mock, const OutboundRequest& request) {
  const std::string& method = text_member(mock, "method");
  if (!method.empty() && !equals_ignoring_case(method, request.method)) return false;
  const std::string& url = text_member(mock, "url");
  const RE2 pattern(replace_all(RE2::QuoteMeta(url), "\\*", ".*") +
                    (url.contains('?') ? "" : R"(/?(\?.*)?)"));
  return RE2::FullMatch(request.url, pattern);
}

Result<OutboundReply> reply_of(const Json& mock, const std::string& url) {
  if (member(mock, "error").is_string()) return fail("{}", text_member(mock, "error"));
  OutboundReply reply{{.status = static_cast<int>(integer_member(mock, "status", 200))}, url};
  if (const Json& body = member(mock, "body"); !body.is_null()) {
    reply.body = plain_text(body);
    reply.headers.set("Content-Type",
                      body.is_string() ? "text/plain; charset=utf-8" : json_content_type);
  }
  for (const auto& [name, value] : member(mock, "headers").items())
    reply.headers.set(name, plain_text(value));
  return reply;
}

}  // namespace

std::optional<Result<OutboundReply>> WebMocks::operator()(const OutboundRequest& request) {
  const auto mock =
      std::ranges::find_if(mocks_, [&](const Json& each) { return fits(each, request); });
  if (mock == mocks_.end()) return std::nullopt;
  Result<OutboundReply> reply = reply_of(*mock, request.url);
  const bool has_successor = std::any_of(std::next(mock), mocks_.end(), [&](const Json& later) {
    return later.at("url") == mock->at("url") && member(later, "method") == member(*mock, "method");
  });
  if (has_successor) mocks_.erase(mock);
  return reply;
}

}  // namespace easel
