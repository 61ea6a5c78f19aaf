#include "model/schema/sql_fragment.h"

#include "base/text.h"
#include "model/schema/schema.h"

namespace easel {

Result<SqlFragment> parse_sql_fragment(std::string_view text) {
  if (trim(text).empty()) return invalid("must not be blank");
  if (text.starts_with(script_prefix))
    return invalid("is SQL, and cannot be a script. Put each value in {{{{ }}}}.");
  SqlFragment fragment;
  std::size_t quotes = 0;
  for (std::size_t start = 0; (start = text.find("{{")) != std::string_view::npos;) {
    const std::size_t end = text.find("}}", start);
    if (end == std::string_view::npos) return invalid("has a {{{{ that is never closed");
    const std::string_view expression = trim(text.substr(start + 2, end - start - 2));
    if (expression.empty()) return invalid("has an empty {{{{ }}}}");
    fragment.texts.emplace_back(text.substr(0, start));
    quotes += std::ranges::count(fragment.texts.back(), '\'');
    if (quotes % 2 == 1)
      return invalid("has a {{{{ }}}} inside quotes. Its value is bound, so leave the quotes out.");
    fragment.scripts.push_back(fmt::format("return ({}\n)", expression));
    text.remove_prefix(end + 2);
  }
  fragment.texts.emplace_back(text);
  return fragment;
}

}  // namespace easel
