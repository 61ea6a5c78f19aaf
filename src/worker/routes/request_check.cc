#include "worker/routes/request_check.h"

#include <cmath>

#include "base/net/header_value.h"
#include "base/net/url.h"
#include "runtime/engine/chain.h"

namespace easel {
namespace {

using Type = RouteSchema::Type;

constexpr std::array<const char*, RouteSchema::type_names.size()> expectations = {
    "text",   "a whole number", "a number", "true or false", "an object",
    "a list", "a plain value",  "a file",   "bytes",         "a value"};

// Walks one part of a request beside its schema. In a query, a path or a form all is text, which it
// converts first. It changes objects and lists in place.
class PartChecker {
 public:
  PartChecker(Run& run, const Validators& validators, bool converts_text)
      : run_(run), realm_(run.realm()), validators_(validators), converts_text_(converts_text) {}

  // The value as blocks will see it.
  Task<Result<Value>> check(const RouteSchema& schema, Value value) {
    if (run_.has_used_its_turn()) CO_TRY(co_await run_.wait_for_turn());
    if (is_absent(schema, value)) {
      if (schema.is_required) report("Required");
      co_return schema.fallback ? Value::of(*schema.fallback) : Value();
    }
    if (converts_text_) value = CO_TRY(convert(schema, std::move(value)));
    const std::optional<SchemaRule::Subject> subject = CO_TRY(measure(schema, value));
    if (!subject) {
      report(fmt::format("Expected {}, got {}", expectations.at(std::to_underlying(schema.type)),
                         realm_.is_array(value) ? "a list" : value.type_name()));
      co_return value;
    }
    for (const SchemaRule& rule : schema.rules) {
      if (!rule.accepts(*subject)) report(rule.message);
    }
    if (schema.type == Type::object) CO_TRY(co_await check_properties(schema, value));
    if (schema.type == Type::list && !schema.items.empty())
      CO_TRY(co_await check_items(schema.items.front(), value));
    if (schema.type == Type::js) CO_TRY(co_await run_validator(schema, value));
    co_return value;
  }

  const Json& errors() const { return errors_; }

 private:
  bool is_absent(const RouteSchema& schema, const Value& value) const {
    // A form sends "" for a number that was left blank.
    const bool is_blank = converts_text_ && value.is_text() && !value.is_truthy() &&
                          schema.type != Type::str && schema.type != Type::js;
    return value.is_undefined() || is_blank || (value.is_nullish() && path_.empty());
  }

  Result<Value> convert(const RouteSchema& schema, Value value) const {
    if (schema.type == Type::list && !realm_.is_array(value)) {
      const Result<Value> parsed = value.is_text() && value.as_text().starts_with('[')
                                       ? realm_.parse_json(value.as_text())
                                       : Value();
      return parsed && realm_.is_array(*parsed) ? *parsed : realm_.make_array(std::span(&value, 1));
    }
    if (!value.is_text()) return value;
    const std::string text(trim(value.as_text()));
    if (schema.type == Type::integer || schema.type == Type::real) {
      const std::optional<double> number = parse_number(text);
      // As JSON where that works, so that a long integer keeps its digits.
      return number ? realm_.parse_json(text).value_or(Value::number(*number)) : value;
    }
    if (schema.type == Type::object) return realm_.parse_json(text).value_or(value);
    if (schema.type == Type::boolean) {
      const std::string word = to_lower(text);
      if (word == "true" || word == "1" || word == "on") return Value::boolean(true);
      if (word == "false" || word == "0" || word == "off") return Value::boolean(false);
    }
    if (schema.type != Type::choice) return value;
    for (const Json& choice : schema.rules.front().value) {
      if (plain_text(choice) == text) return Value::of(choice);
    }
    return value;
  }

  // Nothing if the value has the wrong type.
  Result<std::optional<SchemaRule::Subject>> measure(const RouteSchema& schema,
                                                     const Value& value) const {
    using Subject = SchemaRule::Subject;
    const auto only_if = [](bool fits) { return fits ? std::optional(Subject()) : std::nullopt; };
    switch (schema.type) {
      case Type::str:
        if (!value.is_text()) return std::nullopt;
        return Subject{static_cast<double>(count_characters(value.as_text())), value.as_text()};
      case Type::integer:
      case Type::real:
        if (value.type() == Value::Type::big_integer)
          return Subject{parse_number(TRY(realm_.to_text(value))).value_or(HUGE_VAL)};
        if (!value.is_number() || !std::isfinite(value.as_number())) return std::nullopt;
        if (schema.type == Type::integer && value.as_number() != std::floor(value.as_number()))
          return std::nullopt;
        return Subject{value.as_number()};
      case Type::boolean:
        return only_if(value.type() == Value::Type::boolean);
      case Type::object:
        return only_if(value.is_object() && !realm_.is_array(value) &&
                       !TRY(realm_.as_binary(value)));
      case Type::list:
        if (!realm_.is_array(value)) return std::nullopt;
        return Subject{TRY(realm_.get(value, "length")).as_number()};
      case Type::choice:
        return Subject{.text =
                           value.is_text() ? to_text(value.as_text()) : TRY(realm_.to_json(value))};
      case Type::file:
      case Type::blob:
        if (const auto binary = TRY(realm_.as_binary(value)))
          return Subject{static_cast<double>(binary->bytes.size()),
                         HeaderValue(binary->media_type).main};
        return std::nullopt;
      case Type::js:
        return Subject();
    }
    std::unreachable();
  }

  Task<Result<>> check_properties(const RouteSchema& schema, Value object) {
    for (const RouteSchema& property : schema.properties) {
      const Value given = CO_TRY(realm_.get_own(object, property.key));
      path_.push_back(property.key);
      const Value checked = CO_TRY(co_await check(property, given));
      path_.pop_back();
      const bool may_differ = given.is_undefined() ? !checked.is_undefined() : converts_text_;
      if (may_differ) CO_TRY(realm_.set(object, property.key, checked));
    }
    co_return Result<>();
  }

  Task<Result<>> check_items(const RouteSchema& schema, Value list) {
    const std::vector<Value> items = CO_TRY(realm_.items(list));
    for (std::size_t i = 0; i < items.size() && errors_.size() < limits::schema_errors_max; ++i) {
      path_.push_back(std::to_string(i));
      const Value checked = CO_TRY(co_await check(schema, items[i]));
      path_.pop_back();
      if (converts_text_) CO_TRY(realm_.set(list, Value::number(static_cast<double>(i)), checked));
    }
    co_return Result<>();
  }

  Task<Result<>> run_validator(const RouteSchema& schema, Value value) {
    const Frame frame{run_.plan()};
    const Step step{run_, frame, *run_.plan().entrypoint, std::move(value)};
    const Result<Value> verdict = co_await step.value(validators_.of(schema));
    if (!verdict && !can_be_caught(verdict.error())) co_return Failure(verdict.error());
    if (!verdict && !verdict.error().payload.empty()) {
      report(CO_TRY(parse_json(verdict.error().payload)));
    } else if (!verdict || !verdict->is_truthy()) {
      if (!verdict)
        run_.log(log::Level::warn, fmt::format("The validator of {} threw: {}", join(path_, "."),
                                               verdict.error().with_cause()));
      report("Is not valid");
    }
    co_return Result<>();
  }

  void report(Json error) {
    const std::string path = join(path_, ".");
    if (errors_.empty() || errors_.back()["path"] != path) {
      if (errors_.size() >= limits::schema_errors_max) return;
      errors_.push_back({{"path", path},
                         {"property", path_.empty() ? "" : path_.back()},
                         {"errors", Json::array()}});
    }
    errors_.back()["errors"].push_back(std::move(error));
  }

  Run& run_;
  Realm& realm_;
  const Validators& validators_;
  bool converts_text_;
  std::vector<std::string> path_;
  Json errors_ = Json::array();
};

Task<Result<Value>> check_part(Run& run, const Validators& validators, const char* part,
                               const RouteSchema& schema, Value value, bool converts_text) {
  PartChecker checker(run, validators, converts_text);
  const Value checked = CO_TRY(co_await checker.check(schema, std::move(value)));
  if (checker.errors().empty()) co_return checked.is_undefined() ? Value::null() : checked;
  co_return Failure({.code = ErrorCode::invalid,
                     .message = fmt::format("{} validation failed", part),
                     .payload = to_text(checker.errors())});
}

Result<Value> as_form(Realm& realm, const std::vector<NamedText>& pairs) {
  std::vector<NamedValue> fields;
  fields.reserve(pairs.size());
  for (const auto& [name, text] : pairs) fields.emplace_back(name, Value::text(text));
  return realm.make_form(fields);
}

}  // namespace

Task<Result<Value>> check_value(Run& run, const Validators& validators, const RouteSchema& schema,
                                Value value) {
  return check_part(run, validators, "Body", schema, std::move(value), false);
}

Task<Result<>> check_request(Run& run, const Route& route) {
  Exchange& exchange = run.exchange();
  if (route.body_schema && route.method != "GET") {
    const std::string type = HeaderValue(exchange.request.headers.get("Content-Type")).main;
    const bool is_form = type == media_type::form || type == media_type::multipart;
    exchange.body = CO_TRY(co_await check_part(run, route.validators, "Body", *route.body_schema,
                                               exchange.body, is_form));
  }
  if (route.query_schema) {
    const Value query = CO_TRY(as_form(run.realm(), parse_query(exchange.request.query())));
    exchange.checked_query = CO_TRY(
        co_await check_part(run, route.validators, "Query", *route.query_schema, query, true));
  }
  if (route.params_schema) {
    const Value params = CO_TRY(as_form(run.realm(), exchange.path_params));
    exchange.checked_params = CO_TRY(co_await check_part(run, route.validators, "Path parameters",
                                                         *route.params_schema, params, true));
  }
  co_return Result<>();
}

}  // namespace easel
