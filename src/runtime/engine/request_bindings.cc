// What scripts read of the request, and set on the reply.
#include "runtime/engine/bindings.h"
#include "runtime/engine/http_values.h"

namespace easel {
namespace {

Result<Value> query_param(const HostCall& call) {
  const Exchange& exchange = TRY(call.run())->exchange();
  return query_value(call.realm, exchange, TRY(call.text(1)));
}

Result<Value> route_param(const HostCall& call) {
  const Exchange& exchange = TRY(call.run())->exchange();
  return path_value(call.realm, exchange, TRY(call.text(1)));
}

Result<Value> header(const HostCall& call) {
  const HttpRequest& request = TRY(call.run())->exchange().request;
  return Value::text(request.headers.joined(TRY(call.text(1))));
}

Result<Value> cookie(const HostCall& call) {
  const HttpRequest& request = TRY(call.run())->exchange().request;
  return Value::text(find_cookie(request.headers, TRY(call.text(1))));
}

Result<Value> method(const HostCall& call) {
  return Value::text(TRY(call.run())->exchange().request.method);
}

Result<Value> path(const HostCall& call) {
  return Value::text(std::string(TRY(call.run())->exchange().request.path()));
}

Result<Value> body(const HostCall& call) { return TRY(call.run())->exchange().body; }

Result<Value> raw_body(const HostCall& call) {
  return Value::bytes(TRY(call.run())->exchange().request.body);
}

Result<Value> reply_status(const HostCall& call) {
  return TRY(call.run())->exchange().reply_status;
}

Result<Value> reply_body(const HostCall& call) { return TRY(call.run())->exchange().reply_body; }

Result<Value> trigger(const HostCall& call) {
  Run& run = *TRY(call.run());
  if (!run.trigger().is_undefined()) return run.trigger();
  return Value::of({{"kind", "route"}, {"source", "http"}, {"reply", "sync"}, {"id", run.id()}});
}

Result<Value> set_header(const HostCall& call) {
  Exchange& exchange = TRY(call.run())->exchange();
  const std::string name = TRY(call.text(1));
  TRY(exchange.set_header(name, TRY(call.text(2))));
  return Value();
}

Result<Value> set_cookie(const HostCall& call) {
  Exchange& exchange = TRY(call.run())->exchange();
  const Json options = TRY(call.json(2));
  Cookie cookie{.name = TRY(call.text(1)),
                .value = text_member(options, "value"),
                .domain = text_member(options, "domain"),
                .path = text_member(options, "path"),
                .http_only = flag_member(options, "httpOnly"),
                .secure = flag_member(options, "secure"),
                .same_site = text_member(options, "samesite")};
  if (const Json& expires = member(options, "expiresMs"); expires.is_number_integer()) {
    cookie.expires = Timestamp(Milliseconds(expires.get<std::int64_t>()));
  }
  TRY(exchange.set_cookie(cookie));
  return Value();
}

Result<Value> write_log(const HostCall& call) {
  Run& run = *TRY(call.run());
  const log::Level level = log::parse_level(TRY(call.text(1))).value_or(log::Level::info);
  run.log(level, TRY(call.text(2)), run.scripts().current_record());
  return Value();
}

}  // namespace

std::vector<HostFunction> request_functions() {
  return {{"queryParam", query_param},
          {"routeParam", route_param},
          {"header", header},
          {"cookie", cookie},
          {"method", method},
          {"path", path},
          {"body", body},
          {"rawBody", raw_body},
          {"replyStatus", reply_status},
          {"replyBody", reply_body},
          {"trigger", trigger},
          {"setHeader", set_header},
          {"setCookie", set_cookie},
          {"log", write_log}};
}

}  // namespace easel
