#include "model/canvas/template.h"

#include <re2/re2.h>

namespace easel {
namespace {

const RE2& reference_pattern() {
  static const RE2 pattern(R"((\{\{\s*([\w-]+)((?:\.[^.\[\]{}\s]+|\[\d+\])*)\s*\}\}))");
  return pattern;
}

std::vector<std::string> parse_path(re2::StringPiece text) {
  static const RE2 name_pattern(R"(([^.\[\]]+))");
  std::vector<std::string> path;
  for (std::string name; RE2::FindAndConsume(&text, name_pattern, &name);) path.push_back(name);
  return path;
}

}  // namespace

std::vector<TemplatePart> parse_template(std::string_view text) {
  std::vector<TemplatePart> parts;
  re2::StringPiece rest(text.data(), text.size());
  const char* start = rest.begin();
  re2::StringPiece whole;
  re2::StringPiece path;
  for (std::string key; RE2::FindAndConsume(&rest, reference_pattern(), &whole, &key, &path);) {
    parts.push_back({std::string(start, whole.begin()), key, parse_path(path)});
    start = rest.begin();
  }
  parts.push_back({std::string(start, rest.end())});
  return parts;
}

bool has_reference(std::string_view text) {
  return text.contains("{{") && parse_template(text).size() > 1;
}

bool looks_like_template(std::string_view text) {
  const std::size_t start = text.find("{{");
  return start != std::string_view::npos && text.substr(start).contains("}}");
}

}  // namespace easel
