#include "api/sign_in.h"

#include <algorithm>

#include "api/access.h"
#include "base/crypto.h"
#include "base/limits.h"

namespace easel {

std::string SignInLinks::issue(std::string token, Instant now) {
  if (links_.size() == limits::sign_in_links_max) links_.pop_front();
  links_.push_back(
      {to_hex(random_bytes(16)), std::move(token), now + limits::sign_in_link_age_max});
  return "/#code=" + links_.back().code;
}

std::optional<std::string> SignInLinks::redeem(std::string_view code, Instant now) {
  std::erase_if(links_, [&](const Link& link) { return link.deadline <= now; });
  const auto found = std::ranges::find_if(
      links_, [&](const Link& link) { return equal_in_constant_time(link.code, code); });
  if (found == links_.end()) return std::nullopt;
  std::string token = std::move(found->token);
  links_.erase(found);
  return token;
}

HttpResponse serve_sign_in(SignInLinks& links, const HttpRequest& request) {
  if (request.method != "POST") return method_not_allowed("POST");
  if (request.body.size() > limits::sign_in_body_bytes_max)
    return error_response(413, "That is too long for a sign-in (sign_in_body_bytes_max).");
  const Json body = parse_json(request.body).value_or(Json());
  const std::optional<std::string> token = links.redeem(text_member(body, "code"));
  if (!token)
    return unauthorized("This link has been used or has expired. `easel open` prints a new one.");
  HttpResponse response = json_response(200, {{"token", *token}});
  response.headers.set("Cache-Control", "no-store");
  return response;
}

}  // namespace easel
