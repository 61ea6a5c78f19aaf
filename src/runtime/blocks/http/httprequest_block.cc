#include "base/net/http_wire.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/http_values.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

struct Config {
  Expr url;
  std::string method;
  std::vector<std::pair<Expr, Expr>> headers;
  Expr body;
  bool sends_input = false;
  std::int64_t timeout_ms = 0;
  std::string idempotency_header;
};

bool sends_a_body(std::string_view method) { return method != "GET" && method != "DELETE"; }

Task<Result<OutboundRequest>> build_request(const Step& step, const Config& config) {
  OutboundRequest request{.method = config.method, .timeout = Milliseconds(config.timeout_ms)};
  request.url = CO_TRY(co_await step.text(config.url));
  for (const auto& [name_expr, value_expr] : config.headers) {
    const std::string name = CO_TRY(co_await step.text(name_expr));
    const Value value = CO_TRY(co_await step.value(value_expr));
    if (!name.empty() && !value.is_nullish())
      request.headers.set(name, CO_TRY(step.realm().to_text(value)));
  }

  if (!sends_a_body(config.method)) co_return request;
  const Value body = config.sends_input ? step.input : CO_TRY(co_await step.value(config.body));
  const bool is_blank = body.is_nullish() || (body.is_text() && !body.is_truthy());
  request.body = is_blank ? "" : CO_TRY(encode_request_body(step.realm(), body, request.headers));
  co_return request;
}

Failure request_failed(Error cause) {
  return fail_because("http request failed", std::move(cause));
}

Result<Next> fail_with_answer(const Step& step, const OutboundReply& reply, const Value& data) {
  const std::string said = data.is_nullish() ? "" : ": " + TRY(step.excerpt(data, 300));
  Failure failure = request_failed(
      {.message = fmt::format("status {} {}{}", reply.status, status_text(reply.status), said)});
  Error& error = failure.error();
  error.status = reply.status;
  error.retry_after = reply.headers.get("Retry-After");
  const std::string body = TRY(step.realm().start_of_json(data, limits::error_body_bytes_max));
  error.body = first_characters(body, limits::error_body_bytes_max);
  return failure;
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  OutboundRequest request = CO_TRY(co_await build_request(step, config));
  HttpOptions options{.key_header = config.idempotency_header};
  if (!options.key_header.empty()) options.key = step.run.idempotency_key(step.record, &step);
  Result<OutboundReply> reply =
      co_await step.run.send(step.record, std::move(request), std::move(options));
  if (!reply) co_return request_failed(reply.error());

  const int status = reply->status;
  const Result<Value> data =
      decode_answer(step.realm(), std::move(reply->body), reply->headers.get("Content-Type"));
  if (!reply->is_success()) co_return fail_with_answer(step, *reply, data.value_or(Value::null()));
  if (!data) co_return request_failed(data.error());
  const Value headers = Value::of(reply->headers.to_object());
  co_return Next::source(CO_TRY(step.realm().make_object(
      {{"data", *data}, {"status", Value::number(status)}, {"headers", headers}})));
}

std::optional<std::string> check_header_name(const Json& name) {
  if (name == "" || is_http_token(plain_text(name))) return std::nullopt;
  return "must be a header's name, such as Idempotency-Key";
}

void check(const BlockCheck& checked) {
  const std::string method = plain_text(checked["method"]);
  if (!sends_a_body(method)) {
    checked.warn_if_chosen({"body", "useParam"}, "with the method " + method);
  } else if (checked.is_on("useParam")) {
    checked.warn_if_chosen({"body"}, "while useParam is on");
  }
}

}  // namespace

BlockType httprequest_block() {
  const auto default_timeout = Milliseconds(limits::fetch_timeout_default).count();
  return define_block<Config>(
      {.type = "httprequest",
       .name = "HTTP Request",
       .summary = "Calls another server.",
       .output = "{data, status, headers}, with a JSON answer parsed",
       .infer =
           [](const InferenceInput&) {
             return InferredType::object_of({"data", "status", "headers"});
           },
       .calls_outside = true,
       .example =
           R"({"url": "https://example.com/orders", "method": "POST", "body": {"id": "js: return input.id"}})",
       .details = "A network error or a status outside 2xx throws. It follows up to 5 redirects.",
       .check = check},
      {{&Config::url, required("url", schema::text().at_least(1).or_js(), "Absolute.")},
       {&Config::method,
        optional("method", schema::choice({"GET", "POST", "PUT", "DELETE", "PATCH"}))
            .defaults_to("GET")},
       {&Config::headers,
        optional("headers", schema::map(schema::text().or_js(), schema::scalar().or_js()))},
       {&Config::body,
        optional("body", schema::any().or_js_inside(), "Sent by POST, PUT and PATCH.")},
       {&Config::sends_input, optional("useParam", schema::boolean(), "Send the input instead.")},
       {&Config::timeout_ms,
        optional("timeoutMs", schema::integer().between(1, 86'400'000).or_numeric_text())
            .defaults_to(default_timeout)},
       {&Config::idempotency_header,
        optional("idempotencyHeader", schema::text().where(check_header_name),
                 "Such as Idempotency-Key. It carries a key for this step, so that a write whose "
                 "outcome is unknown can be made again.")}},
      execute);
}

}  // namespace easel
