#include "supervisor/admin/responses.h"

#include "base/log.h"
#include "supervisor/tools/offload.h"
#include "supervisor/tools/refusals.h"

namespace easel {
namespace {

ErrorCode code_of(int status) {
  if (status == 405) return ErrorCode::unsupported;
  for (const ErrorCode code :
       {ErrorCode::invalid, ErrorCode::unauthorized, ErrorCode::forbidden, ErrorCode::not_found,
        ErrorCode::too_large, ErrorCode::unsupported, ErrorCode::unavailable}) {
    if (http_status(code) == status) return code;
  }
  return status < 500 ? ErrorCode::invalid : ErrorCode::failed;
}

HttpResponse refusal_response(int status, std::string_view text, const Error& error) {
  Json body = {{"error", text}};
  merge_members(body, describe_refusal(error));
  return json_response(status, body);
}

}  // namespace

HttpResponse error_response(const Error& error) {
  return refusal_response(http_status(error.code), refusal_text(error), error);
}

HttpResponse error_response(int status, std::string_view message) {
  return refusal_response(status, message,
                          {.code = code_of(status), .message = std::string(message)});
}

HttpResponse unauthorized(std::string_view message) {
  HttpResponse response = error_response(401, message);
  response.headers.set("WWW-Authenticate", "Bearer realm=\"easel\"");
  return response;
}

HttpResponse method_not_allowed(const char* allowed) {
  HttpResponse response = error_response(405, fmt::format("Use {} here.", allowed));
  response.headers.set("Allow", allowed);
  return response;
}

HttpResponse store_failure_response(const Error& error) {
  if (error.code == ErrorCode::unavailable)
    return error_response(503, "The store is out of reach. Try again soon.");
  log::error("The admin port cannot use the store: {}", error.message);
  return error_response(500, "The store has failed. The server's log says why.");
}

Task<HttpResponse> result_response(const Services& services, Result<Json> result, int status) {
  if (!result) co_return error_response(result.error());
  const bool is_heavy = is_large(*result);
  Result<HttpResponse> response = co_await offload_if<HttpResponse>(
      is_heavy, services.helper_thread,
      [status, body = std::move(*result)] { return json_response(status, body); });
  co_return response ? std::move(*response) : error_response(response.error());
}

Task<Result<Json>> parse_body(const Services& services, std::string body,
                              Result<Json> (*parse)(std::string_view body)) {
  const bool is_heavy = body.size() > limits::inline_json_bytes_max;
  return offload_if<Json>(is_heavy, services.helper_thread,
                          [parse, body = std::move(body)] { return parse(body); });
}

}  // namespace easel
