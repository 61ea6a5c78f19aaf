#include "model/routes/path_pattern.h"

#include <fmt/core.h>
#include <set>

#include "base/text.h"

namespace easel {

using Type = PathPattern::Segment::Type;

std::vector<std::string_view> path_segments(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return path.empty() ? std::vector<std::string_view>() : split(path.substr(1), '/');
}

std::optional<std::string> PathPattern::check(std::string_view path) {
  const auto refuse = [](std::string_view why) {
    return fmt::format("Must be a valid URL path: {}", why);
  };
  if (!path.starts_with('/')) return refuse("start it with /");
  if (path.contains("//") || (path.size() > 1 && path.ends_with('/')))
    return refuse("leave out // and a trailing /");

  const PathPattern pattern(path);
  std::set<std::string_view> names;
  for (const Segment& segment : pattern.segments) {
    if (segment.type == Type::literal) {
      if (!is_word(segment.text, "-_.~:"))
        return refuse("use letters, digits, - _ . ~, :name for a parameter and a final *name");
      if (segment.text == "." || segment.text == "..")
        return refuse("clients drop . and .. segments");
      continue;
    }
    if (!is_word(segment.text, "-_"))
      return refuse("name each parameter with letters, digits, - or _");
    if (!names.insert(segment.text).second)
      return refuse(fmt::format("two parameters are named {}", segment.text));
    if (segment.type == Type::rest && &segment != &pattern.segments.back())
      return refuse("*name must come last");
  }
  return std::nullopt;
}

PathPattern::PathPattern(std::string_view path) {
  for (const std::string_view text : path_segments(path)) {
    const Type type = text.starts_with(':')   ? Type::param
                      : text.starts_with('*') ? Type::rest
                                              : Type::literal;
    segments.push_back({type, std::string(type == Type::literal ? text : text.substr(1))});
  }
}

std::vector<std::string> PathPattern::param_names() const {
  std::vector<std::string> names;
  for (const auto& [type, name] : segments) {
    if (type != Segment::Type::literal) names.push_back(name);
  }
  return names;
}

std::string PathPattern::signature() const {
  std::string text;
  for (const Segment& segment : segments) {
    text += '/';
    text += segment.type == Type::literal ? segment.text : segment.type == Type::param ? ":" : "*";
  }
  return text;
}

}  // namespace easel
