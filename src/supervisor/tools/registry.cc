#include "supervisor/tools/registry.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {

const std::vector<Tool>& all_tools() {
  static const std::vector<Tool> tools = [] {
    std::vector<Tool> all;
    for (const auto declare : declared_tools()) {
      for (Tool& tool : declare()) {
        if (std::ranges::count(all, tool.name, &Tool::name) > 0)
          throw std::logic_error("Two tools are named " + tool.name);
        all.push_back(std::move(tool));
      }
    }
    return all;
  }();
  return tools;
}

const Tool* find_tool(std::string_view name) {
  const auto found = std::ranges::find(all_tools(), name, &Tool::name);
  return found == all_tools().end() ? nullptr : &*found;
}

Failure unknown_tool(std::string_view name) {
  std::vector<std::string> names;
  for (const Tool& tool : all_tools()) names.push_back(tool.name);
  return fail(ErrorCode::not_found, "Unknown tool \"{}\". Did you mean {}?", shorten(name, 80),
              join_choices(nearest(name, names, 2)));
}

Schema outcome_schema(const Tool& tool) {
  // A tool with `on_deferred` has a result that tells of the wait itself.
  if (!tool.review || tool.on_deferred) return tool.result;
  return schema::either({tool.result, schema::deferred()});
}

}  // namespace easel
