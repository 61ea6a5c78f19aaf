#include "cli/reference.h"

#include "runtime/blocks/registry.h"
#include "model/canvas/contract.h"
#include "model/schema/describe.h"
#include "supervisor/tools/registry.h"

namespace easel {
namespace {

constexpr std::string_view notice =
    "<!-- Written by `./dev docs` from the declarations in src/. -->";

std::string describe(const Tool& tool) {
  std::string text = fmt::format(
      "## {}\n\n{}\n\nRole: {}.{}\n\n", tool.name, tool.description, name_of(tool.role),
      tool.review ? " A creator's call waits for approval if production would notice it." : "");
  const std::string arguments = field_lines(tool.arguments);
  return arguments.empty() ? text : text + arguments + "\n";
}

}  // namespace

std::string block_reference() {
  const Catalog catalog = built_in_catalog();
  return fmt::format("# Blocks\n\n{}\n\n{}\n{}", notice, type_table(catalog.specs()),
                     contracts(catalog.specs()));
}

std::string tool_reference() {
  std::string text = fmt::format(
      "# Tools\n\n{}\n\nEach can be called through MCP, as `POST /api/tools/<name>` on the admin "
      "port, and with `easel call <name> '<json>'`. "
      "`projectId` may be left out where the token sees one project.\n\n",
      notice);
  for (const Tool& tool : all_tools()) text += describe(tool);
  text.pop_back();
  return text;
}

}  // namespace easel
