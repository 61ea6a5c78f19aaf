#include "model/routes/schema_rules.h"

#include <re2/re2.h>

#include <map>

#include "base/clock.h"
#include "base/net/header_value.h"
#include "base/net/listener.h"
#include "base/text.h"

namespace easel {
namespace {

enum class Takes { number, text, list };

struct RuleType {
  std::string_view name;
  std::string_view data_types;
  Takes takes;
  const char* message;
};

constexpr std::array<RuleType, 16> rule_types = {{
    {"minLength", "str", Takes::number, "Must have at least {} characters"},
    {"maxLength", "str", Takes::number, "Must have at most {} characters"},
    {"regex", "str", Takes::text, "Must match the pattern {}"},
    {"startsWith", "str", Takes::text, "Must start with {}"},
    {"endsWith", "str", Takes::text, "Must end with {}"},
    {"contains", "str", Takes::text, "Must contain {}"},
    {"notContains", "str", Takes::text, "Must not contain {}"},
    {"format", "str", Takes::text, "Must be a valid {}"},
    {"min", "int float", Takes::number, "Must be at least {}"},
    {"max", "int float", Takes::number, "Must be at most {}"},
    {"minItems", "arr", Takes::number, "Must have at least {} items"},
    {"maxItems", "arr", Takes::number, "Must have at most {} items"},
    {"values", "enum", Takes::list, "Must be one of {}"},
    {"minSize", "file blob", Takes::number, "Must have at least {} bytes"},
    {"maxSize", "file blob", Takes::number, "Must have at most {} bytes"},
    {"mimeTypes", "file blob", Takes::list, "Must have one of the types {}"},
}};

const std::map<std::string, std::string>& format_patterns() {
  static const std::map<std::string, std::string> patterns = {
      {"uuidv4", R"((?i)^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$)"},
      {"uuidv7", R"((?i)^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$)"},
      {"email",
       R"(^[\pL\d!#$%&'*+/=?^_`{|}~-]+(\.[\pL\d!#$%&'*+/=?^_`{|}~-]+)*@([\pL\d]([\pL\d-]*[\pL\d])?\.)+\pL[\pL\d-]+$)"},
      {"url", R"(^[A-Za-z][A-Za-z\d+.-]*://[^\s/?#]+\S*$)"},
      {"ipv4", R"(^[\d.]+$)"},
      {"ipv6", R"(^[\da-fA-F.]*:[\da-fA-F:.]+$)"},
      {"datetime", R"(^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$)"}};
  return patterns;
}

// Numbers may be written as text, and lists as text with commas.
Result<Json> read_value(Takes takes, const Json& given) {
  if (takes == Takes::text) {
    return given.is_string() && given != "" ? Result<Json>(given)
                                            : invalid("needs text as its value");
  }
  if (takes == Takes::number) {
    if (given.is_number()) return given;
    const auto number = parse_number(trim(plain_text(given)));
    if (!number) return invalid("needs a number as its value");
    return parse_json(fmt::format("{}", *number));
  }
  Json list = given.is_array() ? given : Json::array();
  if (given.is_string()) {
    for (const std::string_view part : split(given.get_ref<const std::string&>(), ',')) {
      if (!trim(part).empty()) list.push_back(trim(part));
    }
  }
  if (list.empty()) return invalid("needs a list as its value");
  return list;
}

Result<std::shared_ptr<const RE2>> compile_pattern(const std::string& name,
                                                   const std::string& text) {
  const auto format = format_patterns().find(text);
  if (name == "format" && format == format_patterns().end())
    return invalid("use uuidv4, uuidv7, email, url, ipv4, ipv6 or datetime");
  auto pattern = std::make_shared<const RE2>(name == "format" ? format->second : text, RE2::Quiet);
  if (pattern->ok()) return pattern;
  return invalid(
      "{}. Patterns have no lookahead or backreferences; for those, use the dataType js.",
      pattern->error());
}

bool suits(const RuleType& type, std::string_view data_type) {
  return std::ranges::count(split(type.data_types, ' '), data_type) > 0;
}

Failure wrong_data_type(std::string_view data_type) {
  std::vector<std::string> names;
  for (const RuleType& type : rule_types) {
    if (suits(type, data_type)) names.emplace_back(type.name);
  }
  return invalid("is not for the dataType {}, which takes {}", data_type,
                 names.empty() ? "no rules" : join_choices(names));
}

bool is_of_type(std::string_view media_type, const Json& wanted) {
  return matches_media_range(media_type, to_lower(plain_text(wanted)));
}

}  // namespace

std::vector<std::string> SchemaRule::all_names() {
  std::vector<std::string> names;
  names.reserve(rule_types.size());
  for (const RuleType& type : rule_types) names.emplace_back(type.name);
  return names;
}

Result<SchemaRule> SchemaRule::parse(std::string_view data_type, const Json& definition) {
  const RuleType& type =
      *std::ranges::find(rule_types, text_member(definition, "type"), &RuleType::name);
  if (!suits(type, data_type)) return wrong_data_type(data_type);
  SchemaRule rule{std::string(type.name), TRY(read_value(type.takes, member(definition, "value")))};
  rule.message = text_member(definition, "message");
  if (rule.message.empty())
    rule.message = fmt::format(fmt::runtime(type.message), plain_text(rule.value));
  if (rule.name == "regex" || rule.name == "format")
    rule.pattern = TRY(compile_pattern(rule.name, plain_text(rule.value)));
  return rule;
}

bool SchemaRule::accepts(const Subject& subject) const {
  const std::string& text = subject.text;
  if (value.is_number())
    return name.starts_with("min") ? subject.amount >= value.get<double>()
                                   : subject.amount <= value.get<double>();
  if (name == "values")
    return std::ranges::any_of(value, [&](const Json& choice) { return to_text(choice) == text; });
  if (name == "mimeTypes")
    return std::ranges::any_of(value, [&](const Json& wanted) { return is_of_type(text, wanted); });

  const auto& part = value.get_ref<const std::string&>();
  if (pattern && !RE2::PartialMatch(text, *pattern)) return false;
  if (name == "format" && part.starts_with("ipv")) return is_ip_address(text);
  if (name == "format" && part == "datetime") return parse_iso(text).has_value();
  if (pattern) return true;
  if (name == "startsWith") return text.starts_with(part);
  if (name == "endsWith") return text.ends_with(part);
  return text.contains(part) == (name == "contains");
}

}  // namespace easel
