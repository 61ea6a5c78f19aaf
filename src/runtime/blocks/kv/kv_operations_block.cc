#include <cmath>

#include "base/charset.h"
#include "runtime/blocks/connection.h"
#include "runtime/blocks/redis_command.h"
#include "runtime/connectors/kv/key_value_store.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/conversions.h"

namespace easel {
namespace {

struct Config {
  Expr connection;
  std::string operation;
  Expr key;
  Expr value;
  bool uses_input = false;
  Expr ttl;
  bool parses_json = false;
  bool keeps_input = false;
};

struct Request {
  std::string connection;
  KeyValueStore* store = nullptr;
  std::string key;
  Value value;
  std::optional<std::string> ttl_ms;
};

// Nothing for no expiry. What is not a number is refused, or the value would stay for ever.
Result<std::optional<std::string>> to_ttl_ms(const Step& step, const Config& config,
                                             const Value& ttl) {
  const bool is_unset = ttl.is_nullish() || (!ttl.is_number() && !ttl.is_truthy());
  const double seconds = is_unset ? 0 : number_in(ttl).value_or(NAN);
  if (std::isnan(seconds))
    return fail("ttl must be a number of seconds, got {}", TRY(step.excerpt(ttl)));
  // A script that computes the time left until a past moment gets a negative number, which must not
  // mean "no expiry".
  if (seconds < 0 && config.ttl.is_script())
    return fail("ttl must not be negative, got {}", seconds);
  if (!(seconds > 0) || seconds > 1e12) return std::nullopt;
  return fmt::format("{:.0f}", std::ceil(seconds * 1000));
}

Task<Result<Json>> send(const Step& step, const Request& request, Command command) {
  return send_command(step.run, step.record, request.connection, request.store, std::move(command));
}

Task<Result<Json>> run(const Step& step, const Request& request, std::string name,
                       std::optional<std::string> argument = {}) {
  Command command = {std::move(name), request.key};
  if (argument) command.push_back(std::move(*argument));
  return send(step, request, std::move(command));
}

Task<Result<Value>> get(const Step& step, const Config& config, Request request) {
  const Json stored = CO_TRY(co_await run(step, request, "GET"));
  if (!config.parses_json || !stored.is_string()) co_return reply_value(step.realm(), stored);
  if (!is_utf8(stored.get_ref<const std::string&>()))
    co_return fail("the stored value is not JSON, but bytes");
  Result<Value> parsed = step.realm().parse_json(stored.get<std::string>());
  if (!parsed) co_return fail("the stored value is not JSON: {}", parsed.error().message);
  co_return parsed;
}

Task<Result<Value>> set(const Step& step, const Config&, Request request) {
  if (request.value.is_undefined()) co_return fail("the value is undefined");
  Command command = {"SET", request.key};
  if (std::optional<Binary> binary = CO_TRY(step.realm().as_binary(request.value))) {
    command.push_back(std::move(binary->bytes));
  } else {
    command.push_back(request.value.is_text() ? request.value.as_text()
                                              : CO_TRY(step.realm().to_json(request.value)));
  }
  if (request.ttl_ms) command.insert(command.end(), {"PX", *request.ttl_ms});
  CO_TRY(co_await send(step, request, std::move(command)));
  co_return Value::boolean(true);
}

Task<Result<Value>> erase_key(const Step& step, const Config&, Request request) {
  CO_TRY(co_await run(step, request, "DEL"));
  co_return Value::boolean(true);
}

Task<Result<Value>> increment(const Step& step, const Config&, Request request) {
  const bool is_blank =
      request.value.is_nullish() || (request.value.is_text() && !request.value.is_truthy());
  const std::string amount = is_blank ? "1" : CO_TRY(step.realm().to_text(request.value));
  const Json count = CO_TRY(co_await run(step, request, "INCRBY", amount));
  // The expiry is set only if the key has none, so that a counting window does not move with each
  // count.
  if (request.ttl_ms && CO_TRY(co_await run(step, request, "PTTL")) == -1)
    CO_TRY(co_await run(step, request, "PEXPIRE", request.ttl_ms));
  co_return Value::of(count);
}

Task<Result<Next>> execute(const Step& step, const Config& config) {
  const std::string& operation = config.operation;
  Request request{CO_TRY(co_await step.text(config.connection))};
  request.store = CO_TRY(connector_of<KeyValueStore>(step.run, request.connection));
  request.key = CO_TRY(co_await step.key(config.key, "key"));
  // A blank key is refused, since all callers whose key is missing would otherwise share one entry.
  if (request.key.empty()) co_return fail("the key is blank");
  if (operation == "set" || operation == "incr") {
    request.value = config.uses_input ? step.input : CO_TRY(co_await step.value(config.value));
    request.ttl_ms = CO_TRY(to_ttl_ms(step, config, CO_TRY(co_await step.value(config.ttl))));
  }

  const auto perform = operation == "get"    ? get
                       : operation == "set"  ? set
                       : operation == "incr" ? increment
                                             : erase_key;
  const Result<Value> result = co_await perform(step, config, std::move(request));
  if (!result)
    co_return fail_because(fmt::format("failed to execute {} kv block", operation), result.error());
  co_return Next::source(config.keeps_input ? CO_TRY(step.realm().make_object(
                                                  {{"input", step.input}, {"result", *result}}))
                                            : *result);
}

void check(const BlockCheck& checked) {
  const std::string operation = plain_text(checked["operation"]);
  const std::string with_operation = "with the operation " + operation;
  if (operation != "get") checked.warn_if_chosen({"parseJson"}, with_operation);
  if (operation == "get" || operation == "delete") {
    checked.warn_if_chosen({"value", "useParam", "ttl"}, with_operation);
  } else if (checked.is_on("useParam")) {
    checked.warn_if_chosen({"value"}, "while useParam is on");
  }
}

InferredType infer_output(const InferenceInput& given) {
  return flag_member(given.data, "keepResult") ? InferredType::object_of({"input", "result"})
                                               : InferredType();
}

}  // namespace

BlockType kv_operations_block() {
  return define_block<Config>(
      {.type = "kv_operations",
       .name = "KV Operations",
       .summary = "Reads, stores, removes or counts up one key.",
       .output = "for get the text or null, for set and delete true, for incr the new number",
       .infer = infer_output,
       .example =
           R"({"connection": "cache", "operation": "set", "key": "js: return 'user:' + input.id", "useParam": true, "ttl": 60})",
       .connection_group = "kv",
       .check = check},
      {{&Config::connection, connection_field("cache")},
       {&Config::operation,
        required("operation", schema::choice({"get", "set", "delete", "incr"}))},
       {&Config::key, required("key", schema::text().at_least(1).or_js())},
       {&Config::value, optional("value", schema::any().or_js(),
                                 "Text and bytes are stored as they are, and the rest as JSON. For "
                                 "incr, the amount: 1 if blank.")},
       {&Config::uses_input,
        optional("useParam", schema::boolean(), "Take the input as the value.")},
       {&Config::ttl, optional("ttl", schema::scalar().or_js(),
                               "Seconds to live. incr sets it only on a key that has none.")},
       {&Config::parses_json, optional("parseJson", schema::boolean(), "For get.")},
       {&Config::keeps_input,
        optional("keepResult", schema::boolean(), "Output {input, result} instead.")}},
      execute);
}

}  // namespace easel
