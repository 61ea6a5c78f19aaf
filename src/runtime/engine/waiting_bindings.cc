// Timers, requests and promises: what makes a script wait.
#include "base/net/http_wire.h"
#include "runtime/engine/bindings.h"

namespace easel {
namespace {

// Any longer wait is past every deadline already.
Milliseconds to_delay(double milliseconds) {
  constexpr double longest = std::numeric_limits<std::int32_t>::max();
  return Milliseconds(milliseconds > 0 ? static_cast<std::int64_t>(std::min(milliseconds, longest))
                                       : 0);
}

Result<Value> start(Run& run, ScriptCalls::Work work, const Value& callback, bool is_weak = false) {
  return Value::number(
      static_cast<double>(TRY(run.scripts().start(std::move(work), callback, is_weak))));
}

ScriptCalls::Work wait(Run& run, Milliseconds delay, CallKind kind) {
  co_await run.sleep(run.scripts().current_record(), delay, kind);
  co_return std::vector<Value>();
}

Result<Value> start_timer(const HostCall& call) {
  Run& run = *TRY(call.run());
  const Milliseconds delay = to_delay(call[1].is_number() ? call[1].as_number() : 0);
  const bool is_weak = call[3].is_truthy();
  return start(run, wait(run, delay, is_weak ? CallKind::weak_timer : CallKind::timer), call[2],
               is_weak);
}

ScriptCalls::Work fetch(Run& run, OutboundRequest request) {
  Result<OutboundReply> reply =
      co_await run.send(run.scripts().current_record(), std::move(request));
  if (!reply) co_return std::vector{Value::text(reply.error().with_cause())};
  Json headers = Json::array();
  for (const auto& [name, value] : reply->headers.entries())
    headers.push_back(Json::array({to_lower(name), value}));
  const Json head = {{"status", reply->status},
                     {"statusText", status_text(reply->status)},
                     {"url", reply->url},
                     {"redirected", reply->was_redirected},
                     {"headers", std::move(headers)}};
  co_return std::vector{Value(), Value::of(head), Value::bytes(std::move(reply->body))};
}

Result<Value> start_fetch(const HostCall& call) {
  Run& run = *TRY(call.run());
  const Json options = TRY(call.json(1));
  OutboundRequest request{.method = text_member(options, "method"),
                          .url = text_member(options, "url"),
                          .follow_redirects = member(options, "followRedirects") != false};
  for (const Json& header : member(options, "headers"))
    request.headers.add(header.at(0).get<std::string>(), header.at(1).get<std::string>());
  if (const Json& timeout = member(options, "timeoutMs"); timeout.is_number() && timeout > 0)
    request.timeout = to_delay(timeout.get<double>());
  if (!call[2].is_nullish()) request.body = TRY(call.bytes(2));
  return start(run, fetch(run, std::move(request)), call[3]);
}

ScriptCalls::Work answer(Task<Result<Value>> request) {
  Result<Value> result = co_await request;
  if (!result)
    co_return std::vector{Value::text(result.error().with_cause()),
                          Value::text(result.error().sql_state)};
  co_return std::vector{Value(), std::move(*result)};
}

Result<Value> start_request(const HostCall& call) {
  Run& run = *TRY(call.run());
  std::string method = TRY(call.text(2));
  std::vector<Value> arguments = TRY(call.realm.items(call[3]));
  const Port& port = *TRY(run.scripts().find_port(TRY(call.count(1))));
  return start(run, answer(port(std::move(method), std::move(arguments))), call[4]);
}

Result<Value> cancel(const HostCall& call) {
  const std::uint64_t operation = TRY(call.count(1));
  if (const auto run = call.run()) (*run)->scripts().cancel(operation);
  return Value();
}

Result<Value> settle(const HostCall& call) {
  const std::uint64_t number = TRY(call.count(1));
  const auto run = call.run();
  if (!run) return Value();
  (*run)->scripts().settle(
      number, call[2].is_truthy() ? Result<Value>(call[3]) : Failure(call.realm.describe(call[3])));
  return Value();
}

}  // namespace

std::vector<HostFunction> waiting_functions() {
  return {{"startTimer", start_timer},
          {"startFetch", start_fetch},
          {"startRequest", start_request},
          {"cancel", cancel},
          {"settle", settle}};
}

}  // namespace easel
