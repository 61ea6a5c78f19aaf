#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace easel {

// A piece of a flow's text: what stands as it is, and then perhaps one `{{n1.rows[0].id}}`.
struct TemplatePart {
  std::string text;
  std::string key;                // empty in the last part
  std::vector<std::string> path;  // into that block's output
};

std::vector<TemplatePart> parse_template(std::string_view text);
bool has_reference(std::string_view text);
// True if it has `{{ }}`, whatever stands between them.
bool looks_like_template(std::string_view text);

}  // namespace easel
