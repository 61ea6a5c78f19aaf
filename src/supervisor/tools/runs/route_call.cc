#include "supervisor/tools/runs/route_call.h"

#include "base/charset.h"
#include "base/limits.h"
#include "base/net/header_value.h"
#include "model/routes/request_builder.h"
#include "supervisor/tools/canvases/drafts.h"
#include "supervisor/tools/access/host_access.h"

namespace easel {
namespace {

Json shown_body(const HttpResponse& response) {
  if (response.body.empty()) return nullptr;
  const auto text = decode_text(response.body, "", BadBytes::refuse);
  if (!text) return fmt::format("({} that are not text)", count_of(response.body.size(), "byte"));
  const std::string shown = shorten(*text, limits::shown_value_chars_max);
  const bool is_whole_json =
      shown == *text && is_json_type(HeaderValue(response.headers.get("Content-Type")).main);
  return is_whole_json ? parse_json(shown).value_or(shown) : Json(shown);
}

Task<Result<Json>> call_route(const Call& call) {
  const Item route = CO_TRY(call.item(Kind::route, call.text("routeId")));
  if (!flag_member(route.fields, "devActive")) {
    co_return fail(
        ErrorCode::conflict,
        "The route is switched off in development. Call save_route with devActive: true.");
  }
  CO_TRY(check_may_run(call, route));
  auto [http, params] = CO_TRY(build_request(
      route.settings, {call["params"], call["query"], call["headers"], call["body"]}));
  DevRequest request{.http = std::move(http),
                     .route_id = route.id,
                     .params = std::move(params),
                     .wants_trace = true};
  const Instant start = Clock::now();
  Json result =
      show_reply(CO_TRY(co_await call.server.call_development(std::move(request))), start);
  if (!flag_member(route.fields, "devRecordExecution") &&
      !flag_member(route.fields, "devTracingEnabled"))
    result.erase("trace");
  if (!call.flag("debug")) {
    for (const char* name : {"error", "trace", "logs"}) result.erase(name);
  }
  if (const std::string warning = stale_draft_warning(route); !warning.empty())
    result["warning"] = warning;
  co_return result;
}

}  // namespace

Json show_reply(const DevReply& reply, Instant start) {
  Json result = {{"status", reply.http.status},
                 {"contentType", reply.http.headers.get("Content-Type")},
                 {"headers", reply.http.headers.to_object()},
                 {"body", shown_body(reply.http)},
                 {"durationMs", in_milliseconds(Clock::now() - start)}};
  merge_members(result, reply.debug);
  return result;
}

Tool call_route_tool() {
  const Shape fields = shape::map(shape::text(), shape::any());
  return {.name = "call_route",
          .description =
              "Run a route's draft in development. Gives the reply, the real error and a trace of "
              "the blocks.",
          .role = Role::creator,
          .effect = Tool::Effect::runs,
          .arguments = {required("routeId", shape::text()),
                        optional("params", fields, "Path parameters."), optional("query", fields),
                        optional("headers", fields),
                        optional("body", shape::any(), "Text is sent as it is."),
                        optional("debug", shape::boolean()).defaults_to(true)},
          .run_async = call_route};
}

}  // namespace easel
