#include "runtime/blocks/connection.h"

#include <cmath>

#include "runtime/engine/run.h"

namespace easel {
namespace {

Task<Result<Value>> note_failure(Task<Result<Value>> request, std::shared_ptr<Error> last_failure) {
  Result<Value> result = co_await request;
  if (!result) *last_failure = result.error();
  co_return result;
}

Datum number_datum(double number) {
  if (std::isnan(number)) return {Datum::Type::real, "NaN"};
  if (std::isinf(number)) return {Datum::Type::real, number > 0 ? "Infinity" : "-Infinity"};
  if (number == std::floor(number) && std::abs(number) < 0x1p63)
    return Datum::of_integer(static_cast<std::int64_t>(number));
  return {Datum::Type::real, fmt::format("{}", number)};
}

}  // namespace

Field connection_field(std::string_view built_in_name) {
  return required("connection", schema::text().at_least(1).or_js(),
                  fmt::format("An integration's name or id. `{}` is built in.", built_in_name));
}

Result<Connector*> find_connector(Run& run, const std::string& name, Group group) {
  const Result<Connector*> found = run.library().find_connector(name, group);
  TRY(run.check(found ? Result<>() : Failure(found.error())));
  return found.value_or(nullptr);
}

Failure integration_is_gone() {
  return fail("its integration has been deleted, or cannot be used now");
}

Result<Datum> to_datum(Realm& realm, const Value& value) {
  if (value.is_nullish()) return Datum();
  if (value.is_text()) return Datum::of_text(value.as_text());
  if (value.is_number()) return number_datum(value.as_number());
  if (auto binary = TRY(realm.as_binary(value)))
    return Datum{Datum::Type::bytes, std::move(binary->bytes)};
  const bool is_list = !value.is_unparsed_json() && realm.is_array(value);
  std::string json = TRY(realm.to_json(is_list ? TRY(realm.with_buffers(value)) : value));
  if (json == "{}" && !value.is_unparsed_json()) {
    const std::string tag = realm.to_text(value).value_or("");
    if (tag == "[object Map]" || tag == "[object Set]")
      return fail("JSON would lose what a Map or a Set holds. Give a list or a plain object.");
  }
  // An object whose JSON is an ISO time is a Date, or a library's equivalent.
  if (json.starts_with('{') || json.starts_with('[')) {
    const bool has_dates = json.starts_with("[\"") &&
                           parse_iso(split_once(std::string_view(json).substr(2), '"').first) &&
                           TRY(realm.get(value, Value::number(0))).is_object();
    return Datum{Datum::Type::json, std::move(json), has_dates};
  }
  // Taking it for null would turn a test for one date into a test for none.
  if (json == "null") return fail("an invalid date or a function cannot be stored or compared");
  Datum datum = Datum::of(TRY(parse_json(json)));
  datum.is_date = datum.type == Datum::Type::text && parse_iso(datum.text);
  return datum;
}

Task<Result<Value>> run_own_code(const Step& step, const Expr& code, Port port,
                                 std::string failure) {
  const auto last_failure = std::make_shared<Error>();
  Port watched = [port = std::move(port), last_failure](std::string method,
                                                        std::vector<Value> arguments) {
    return note_failure(port(std::move(method), std::move(arguments)), last_failure);
  };
  Result<Value> result = co_await step.value_with(code, std::move(watched));
  if (!result && !last_failure->message.empty() &&
      result.error().message == last_failure->with_cause()) {
    result.error().cause = std::exchange(result.error().message, std::move(failure));
  }
  co_return result;
}

Schema payload_schema() {
  return schema::either({schema::object({required("source", schema::choice({"raw"})),
                                         required("value", schema::any().or_js_inside())}),
                         schema::object({required("source", schema::choice({"js"})),
                                         required("value", schema::code())})});
}

}  // namespace easel
