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

void check_literal(const Passage& passage, const KindRules& rules, Issues& issues) {
  const std::string_view text = trim(passage.finding.text);
  if (looks_like_template(text)) {
    if (rules.is_dag) return;
    issues.warn(passage.block,
                "{} has a {{{{ }}}} template, which is used as plain text. Write \"js: return "
                "...\" instead.",
                passage.place());
  } else if (equals_ignoring_case(text.substr(0, script_prefix.size()), script_prefix)) {
    issues.warn(passage.block,
                "{} is used as plain text. A script starts with exactly js: in lower case, with "
                "nothing before it.",
                passage.place());
  } else if (rules.has_params && text.starts_with(param_prefix)) {
    issues.warn(passage.block,
                "{}: param: is plain text in this field. Write \"js: return params.{}\".",
                passage.place(), shorten(text.substr(param_prefix.size()), 60));
  } else if (looks_like_code(text)) {
    issues.warn(passage.block,
                "{} looks like code but is missing js:, so it is used as plain text. Write \"js: "
                "return ...\".",
                passage.place());
  }
}

void check_param(const Passage& passage, const Surroundings& surroundings, Issues& issues) {
  if (!rules_of(surroundings.kind).has_params) {
    issues.warn(passage.block, "{}: param: is plain text outside a custom block.", passage.place());
  } else if (std::ranges::count(surroundings.params, passage.finding.text) == 0) {
    issues.warn(passage.block,
                "{}: this custom block declares no parameter \"{}\". Add it to inputParams.",
                passage.place(), shorten(passage.finding.text, 60));
  }
}

}  // namespace

void check_literals(const std::vector<Passage>& passages, const Surroundings& surroundings,
                    Issues& issues) {
  for (const Passage& passage : passages) {
    if (passage.finding.kind == Finding::Kind::literal)
      check_literal(passage, rules_of(surroundings.kind), issues);
    if (passage.finding.kind == Finding::Kind::param) check_param(passage, surroundings, issues);
    if (passage.finding.kind == Finding::Kind::misplaced_script) {
      issues.warn(passage.block,
                  "{} holds js: where it stays plain text. Build the whole value in one script.",
                  passage.place());
    }
  }
}

}  // namespace easel
