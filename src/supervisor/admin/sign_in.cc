#include "supervisor/admin/sign_in.h"

#include "base/limits.h"
#include "supervisor/admin/access.h"

namespace easel {
namespace {

Task<Result<std::optional<std::string>>> redeem(Sessions& sessions, std::string code) {
  // Anyone may ask, so a wrong code must not take the write lock.
  const bool is_known = CO_TRY(co_await sessions.read(
      [code](Session& session) { return session.store().sign_in_links.has(code); }));
  if (!is_known) co_return std::nullopt;
  co_return co_await sessions.write(
      [code](Session& session) { return session.store().sign_in_links.redeem(code); });
}

}  // namespace

Task<HttpResponse> serve_sign_in(Sessions& sessions, HttpRequest request) {
  if (request.method != "POST") co_return method_not_allowed("POST");
  if (request.body.size() > limits::sign_in_body_bytes_max)
    co_return error_response(413, "That is too long for a sign-in (sign_in_body_bytes_max).");

  const std::string code = text_member(parse_json(request.body).value_or(Json()), "code");
  const Result<std::optional<std::string>> token = co_await redeem(sessions, code);
  if (!token) co_return store_failure_response(token.error());
  if (!*token)
    co_return unauthorized(
        "This link has been used or has expired. `easel open` prints a new one.");

  HttpResponse response = json_response(200, {{"token", **token}});
  response.headers.set("Cache-Control", "no-store");
  co_return response;
}

Task<HttpResponse> serve_sign_in_link(const Services& services, std::string token) {
  const Result<std::string> path = co_await services.sessions.write(
      [token](Session& session) { return session.store().sign_in_links.issue(token); });
  co_return path ? json_response(200, {{"path", *path}}) : store_failure_response(path.error());
}

}  // namespace easel
