#pragma once

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

// The admin port's replies. A refusal is `{error, code, message, block?, field?, problems?}`, where
// `error` is for people and the rest is as describe_refusal() has it.

HttpResponse error_response(const Error& error);
// For a refusal that no tool has made. Its code follows from the status.
HttpResponse error_response(int status, std::string_view message);
HttpResponse unauthorized(std::string_view message);
HttpResponse method_not_allowed(const char* allowed);
// For a caller who may have no token, and so is not told the cause.
HttpResponse store_failure_response(const Error& error);

// Both move the work on large JSON off the event loop.
Task<HttpResponse> result_response(const Services& services, Result<Json> result, int status = 200);
Task<Result<Json>> parse_body(const Services& services, std::string body,
                              Result<Json> (*parse)(std::string_view body));

}  // namespace easel
