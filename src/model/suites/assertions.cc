#include "model/suites/assertions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <re2/re2.h>

#include "base/text.h"

namespace easel {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t shown_chars_max = 200;

bool is_measure(std::string_view target) { return target == "status" || target == "time"; }

bool needs_a_value(std::string_view test) {
  return test == "eq" || test == "neq" || test == "lt" || test == "gt" || test == "contains";
}

Names operators_for(std::string_view target) {
  if (is_measure(target)) return {"eq", "neq", "lt", "gt"};
  if (target == "successful") return {"true", "false"};
  return {"eq", "neq", "contains", "true", "false", "exists", "not_exists"};
}

// Nothing unless it has the form of `rows[0].id`. A name that holds a dot goes in `["a.b"]`.
std::optional<Names> parse_path(const std::string& path) {
  static const RE2 step(R"re(\.([^.\[\]]+)|\[(\d+)\]|\["([^"]*)"\])re");
  const std::string text = path.empty() || path.starts_with('[') ? path : "." + path;
  re2::StringPiece rest(text);
  Names names;
  while (!rest.empty()) {
    std::string dotted;
    std::string index;
    std::string quoted;
    if (!RE2::Consume(&rest, step, &dotted, &index, &quoted)) return std::nullopt;
    names.push_back(dotted.append(index).append(quoted));  // only one of them has matched
  }
  return names;
}

std::optional<Json> step_into(const Json& value, const std::string& name) {
  if (value.is_object()) return value.contains(name) ? std::optional(value.at(name)) : std::nullopt;
  if (name == "length" && value.is_array()) return value.size();
  if (name == "length" && value.is_string()) return count_characters(plain_text(value));
  const std::int64_t index = parse_integer(name).value_or(-1);
  if (value.is_array() && index >= 0 && std::cmp_less(index, value.size())) return value.at(index);
  return std::nullopt;
}

struct Lookup {
  std::optional<Json> value;
  std::string dead_end;  // where there is no value: why, in words
};

Lookup look_up(const Json& assertion, const Json& outcome) {
  const std::string& target = text_member(assertion, "target");
  const std::string path(trim(text_member(assertion, "propertyPath")));
  const bool is_header = target == "header";
  Json value = member(outcome, is_header ? "headers" : target);
  if (is_measure(target) || target == "successful") return {std::move(value)};
  for (const std::string& name : is_header ? Names{to_lower(path)} : parse_path(path).value()) {
    std::optional<Json> inner = step_into(value, name);
    if (inner) {
      value = std::move(*inner);
      continue;
    }
    if (!value.is_object())
      return {std::nullopt,
              fmt::format("{} has no \"{}\"", shorten(to_text(value), shown_chars_max), name)};
    Names known;
    for (const auto& [field, part] : value.items()) known.push_back(field);
    return {std::nullopt,
            fmt::format("there is no \"{}\". {}There is: {}", name, suggestion(name, known),
                        known.empty() ? "nothing" : shorten(join(known, ", "), shown_chars_max))};
  }
  return {std::move(value)};
}

// An object is the same whatever its spacing, and the order of its members.
bool is_equal(const Json& actual, const std::string& expected) {
  if (plain_text(actual) == expected) return true;
  const Result<Json> parsed = parse_json(expected);
  return parsed && !actual.is_string() && same_json(*parsed, actual);
}

bool holds(const std::string& test, const std::optional<Json>& actual,
           const std::string& expected) {
  const bool exists = actual && !actual->is_null();
  if (test == "exists" || test == "not_exists") return exists == (test == "exists");
  if (test == "neq") return !actual || !is_equal(*actual, expected);
  if (!actual) return false;
  if (test == "eq") return is_equal(*actual, expected);
  if (test == "contains") return plain_text(*actual).contains(expected);
  if (test == "true" || test == "false") return plain_text(*actual) == test;
  const double number = parse_number(plain_text(*actual)).value_or(NAN);
  const double bound = parse_number(trim(expected)).value();
  return test == "lt" ? number < bound : number > bound;
}

std::string subject_of(const Json& assertion) {
  const std::string& target = text_member(assertion, "target");
  const std::string& path = text_member(assertion, "propertyPath");
  if (path.empty()) return target;
  if (target == "header") return target + " " + path;
  return path.starts_with('[') ? target + path : target + "." + path;
}

// False where the test makes no sense for a value of this type.
bool suits_type(const std::string& test, const Json& actual, const Json& expected_value) {
  if (test == "true" || test == "false")
    return plain_text(actual) == "true" || plain_text(actual) == "false";
  if (test != "eq" && test != "neq") return true;
  const Json expected = parse_json(plain_text(expected_value)).value_or("");
  return actual.is_string() || actual.is_null() || expected.is_null() ||
         std::string_view(actual.type_name()) == expected.type_name();
}

}  // namespace

Schema assertion_schema() {
  return schema::object(
      {required("target", schema::choice({"status", "body", "header", "schema", "successful",
                                          "output", "time", "customJs"})),
       optional("operator", schema::choice({"eq", "neq", "lt", "gt", "contains", "true", "false",
                                            "exists", "not_exists"})),
       optional("expectedValue", schema::scalar()),
       optional("propertyPath", schema::text().at_most(1000)),
       optional("customJs", schema::code())});
}

Result<> check_assertion(const Json& assertion, bool is_for_route) {
  const std::string& target = text_member(assertion, "target");
  const Names targets = is_for_route
                            ? Names{"status", "body", "header", "schema", "time", "customJs"}
                            : Names{"successful", "output", "time", "customJs"};
  if (std::ranges::count(targets, target) == 0)
    return invalid_field("target", "{} is not for this kind of canvas. Use {}.", target,
                         join_choices(targets));
  if (target == "customJs" && !text_member(assertion, "customJs").contains("expect"))
    return invalid_field("customJs", "needs code with at least one t.expect");
  if (target == "customJs" || target == "schema") return {};

  const std::string& test = text_member(assertion, "operator");
  if (std::ranges::count(operators_for(target), test) == 0)
    return invalid_field("operator", "{} takes {}", target, join_choices(operators_for(target)));
  const Json& expected = member(assertion, "expectedValue");
  if (needs_a_value(test) && expected.is_null())
    return invalid_field("expectedValue", "is required by {}", test);
  if (is_measure(target) && !parse_number(trim(plain_text(expected))))
    return invalid_field("expectedValue", "must be a number for {}", target);

  const std::string path(trim(text_member(assertion, "propertyPath")));
  if (target == "header")
    return path.empty() ? invalid_field("propertyPath", "must be the header's name") : Result<>();
  if (target != "body" && target != "output" && !path.empty())
    return invalid_field("propertyPath", "{} has no parts", target);
  if (!parse_path(path))
    return invalid_field("propertyPath", "{} is not a path. Write one like rows[0].id.",
                         to_text(shorten(path, 80)));
  return {};
}

bool expects_something(const Json& assertion) {
  const std::string& target = text_member(assertion, "target");
  const std::string& test = text_member(assertion, "operator");
  if (target == "customJs" || target == "schema") return true;
  return target != "time" && test != "not_exists" && test != "neq";
}

std::vector<std::string> unread_parts_of(const Json& assertion) {
  const std::string& target = text_member(assertion, "target");
  const std::string& test = text_member(assertion, "operator");
  const bool has_operator = target != "customJs" && target != "schema";
  const Json& expected = member(assertion, "expectedValue");
  Names parts;
  if (target != "customJs" && !is_blank(member(assertion, "customJs")))
    parts.emplace_back("customJs");
  if (!has_operator && !is_blank(member(assertion, "propertyPath")))
    parts.emplace_back("propertyPath");
  const bool reads_value = has_operator && needs_a_value(test);
  if (reads_value ? test == "contains" && expected == "" : !is_blank(expected))
    parts.emplace_back("expectedValue");
  return parts;
}

std::string evaluate_assertion(const Json& assertion, const Json& outcome) {
  const std::string& test = text_member(assertion, "operator");
  const std::string expected = plain_text(member(assertion, "expectedValue"));
  const auto [actual, dead_end] = look_up(assertion, outcome);
  if (holds(test, actual, expected)) return "";
  return fmt::format(
      "{}: expected {}{}, {}", subject_of(assertion), test,
      needs_a_value(test) ? " " + shorten(expected, shown_chars_max) : "",
      actual ? "got " + shorten(to_text(*actual), shown_chars_max) : "but " + dead_end);
}

std::string why_assertion_cannot_hold(const Json& assertion, const Json& outcome) {
  const std::string& target = text_member(assertion, "target");
  const std::string& test = text_member(assertion, "operator");
  if ((target != "body" && target != "header" && target != "output") || test == "not_exists")
    return "";
  const auto [actual, dead_end] = look_up(assertion, outcome);
  if (!actual) return fmt::format("{}: {}", subject_of(assertion), dead_end);

  if (suits_type(test, *actual, member(assertion, "expectedValue"))) return "";
  return fmt::format("{}: its type is {}, which does not fit {}{}", subject_of(assertion),
                     actual->type_name(), test,
                     needs_a_value(test)
                         ? " " + shorten(to_text(assertion.at("expectedValue")), shown_chars_max)
                         : "");
}

}  // namespace easel
