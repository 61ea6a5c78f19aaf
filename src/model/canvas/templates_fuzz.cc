#include "base/fuzzing_test.h"
#include "model/canvas/template.h"

namespace easel {

void fuzz(std::string_view input) {
  const std::vector<TemplatePart> parts = parse_template(input);
  require(parts.back().key.empty() && input.ends_with(parts.back().text), "the last part is text");
  require(has_reference(input) == (parts.size() > 1), "has_reference agrees");

  std::string rewritten;
  for (const auto& [text, key, path] : parts) {
    rewritten += text;
    if (key.empty()) continue;
    rewritten += "{{" + key;
    for (const std::string& name : path) rewritten += "." + name;
    rewritten += "}}";
  }
  require(parse_template(rewritten).size() == parts.size(), "a template reads back the same");
}

}  // namespace easel
