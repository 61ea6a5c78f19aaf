#include "worker/routes/reply.h"

#include "base/net/header_value.h"
#include "base/net/http_wire.h"
#include "base/net/port_load.h"
#include "runtime/engine/conversions.h"
#include "runtime/engine/http_values.h"

namespace easel {
namespace {}  // namespace

Value body_of(const Plan& plan, const CanvasEnd& end) {
  const bool is_unwired = plan.entrypoint->after(Handle::source) == nullptr;
  const bool has_result = end.status || (end.output.is_truthy() && !is_unwired);
  return has_result ? end.output : Value::text("NO RESULT");
}

Result<HttpResponse> reply_to_end(Run& run, const CanvasEnd& end) {
  if (end.is_failure())
    return json_response(500, {{"error", TRY(to_text_or_json(run.realm(), end.output))}});
  HttpResponse response{.status = end.status.value_or(200),
                        .headers = run.exchange().take_reply_headers()};
  if (!status_has_body(response.status)) return response;
  TRY(set_reply_body(run.realm(), body_of(run.plan(), end), response));
  return response;
}

HttpResponse reply_to_failure(Run& run, const Error& error) {
  if (error.code == ErrorCode::timeout)
    return json_response(
        504, {{"error", "Gateway timeout"}, {"message", error.message}, {"id", run.id()}});
  if (error.code == ErrorCode::unavailable) {
    HttpResponse response =
        json_response(503, {{"error", "Service unavailable"}, {"id", run.id()}});
    set_retry_after(response);
    return response;
  }
  // A schema's errors and a script's ValidationError are meant for the caller.
  if (const auto payload = parse_json(error.payload))
    return json_response(400, {{"message", error.message}, {"errors", *payload}});
  return json_response(500, {{"error", "Internal server error"}, {"id", run.id()}});
}

}  // namespace easel
