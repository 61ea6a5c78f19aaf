#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/template.h"

namespace easel {
namespace {

bool looks_like_code(std::string_view text) {
  static constexpr std::array<std::string_view, 8> openings = {
      "input.", "input[", "outputs.", "outputs[", "params.", "trigger.", "JSON.", "await "};
  static constexpr std::array<std::string_view, 8> parts = {
      "getQueryParam(", "getRouteParam(",  "getHeader(", "getCookie(",
      "getConfig(",     "getRequestBody(", "${input",    "${outputs"};
  static constexpr std::array<std::string_view, 6> extensions = {"txt", "csv", "pdf",
                                                                 "md",  "xml", "png"};
  if (std::ranges::count(extensions, split_once(text, '.').second) > 0)
    return false;  // a file's name
  // "return to sender" is prose, so `return` alone is not enough.
  const bool is_return =
      text.starts_with("return ") &&
      (text.contains("input") || text.find_first_of("(.;{[\"'`+*") < text.size() - 1);
  return is_return ||
         std::ranges::any_of(openings, [&](auto opening) { return text.starts_with(opening); }) ||
         std::ranges::any_of(parts, [&](auto part) { return text.contains(part); });
}

void check_literal(const FieldText& field_text, const KindRules& rules, Issues& issues) {
  const std::string_view text = trim(field_text.finding.text);
  if (looks_like_template(text)) {
    if (rules.is_dag) return;
    issues.warn(field_text.place(),
                "{} has a {{{{ }}}} template, which is used as plain text. Write \"js: return "
                "...\" instead.",
                field_text.place().text());
  } else if (equals_ignoring_case(text.substr(0, script_prefix.size()), script_prefix)) {
    issues.warn(field_text.place(),
                "{} is used as plain text. A script starts with exactly js: in lower case, with "
                "nothing before it.",
                field_text.place().text());
  } else if (rules.has_params && text.starts_with(param_prefix)) {
    issues.warn(field_text.place(),
                "{}: param: is plain text in this field. Write \"js: return params.{}\".",
                field_text.place().text(), shorten(text.substr(param_prefix.size()), 60));
  } else if (looks_like_code(text)) {
    issues.warn(field_text.place(),
                "{} looks like code but is missing js:, so it is used as plain text. Write \"js: "
                "return ...\".",
                field_text.place().text());
  }
}

void check_param(const FieldText& field_text, const ValidationContext& context, Issues& issues) {
  if (!rules_of(context.kind).has_params) {
    issues.warn(field_text.place(), "{}: param: is plain text outside a custom block.",
                field_text.place().text());
  } else if (std::ranges::count(context.params, field_text.finding.text) == 0) {
    issues.warn(field_text.place(),
                "{}: this custom block declares no parameter \"{}\". Add it to inputParams.",
                field_text.place().text(), shorten(field_text.finding.text, 60));
  }
}

}  // namespace

void check_literals(const std::vector<FieldText>& field_texts, const ValidationContext& context,
                    Issues& issues) {
  for (const FieldText& field_text : field_texts) {
    if (field_text.finding.kind == Finding::Kind::literal)
      check_literal(field_text, rules_of(context.kind), issues);
    if (field_text.finding.kind == Finding::Kind::param) check_param(field_text, context, issues);
    if (field_text.finding.kind == Finding::Kind::misplaced_script) {
      issues.warn(field_text.place(),
                  "{} holds js: where it stays plain text. Build the whole value in one script.",
                  field_text.place().text());
    }
  }
}

}  // namespace easel
