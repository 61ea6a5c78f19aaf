#include "supervisor/admin/sign_in.h"

#include "supervisor/admin/access.h"
#include "base/limits.h"

namespace easel {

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
