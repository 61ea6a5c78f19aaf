#include "base/toml.h"

#include <toml++/toml.h>

#include <sstream>

#include "base/limits.h"
#include "base/text.h"

namespace easel {

Result<Json> read_toml(const Path& file) {
  if (!std::filesystem::exists(file)) return Json::object();
  const std::string text = TRY(read_file(file, limits::config_bytes_max));
  // The library bounds how deep values nest, but not keys such as a.b.c.
  for (const std::string_view line : split(text, '\n')) {
    if (std::cmp_greater(std::ranges::count(line, '.'), limits::config_line_dots_max)) {
      return invalid(
          "{}: a line has over {} dots, so its key may be nested too deep (config_line_dots_max)",
          file.string(), limits::config_line_dots_max);
    }
  }
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text));
    return parse_json(json.str());
  } catch (const toml::parse_error& error) {
    return invalid("{}, line {}: {}", file.string(), error.source().begin.line,
                   error.description());
  }
}

std::string to_inline_toml(const Json& value) {
  if (!value.is_structured()) return to_text(value);
  std::vector<std::string> parts;
  for (const auto& [key, inner] : value.items())
    parts.push_back((value.is_object() ? to_text(key) + "=" : "") + to_inline_toml(inner));
  return value.is_object() ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

}  // namespace easel
