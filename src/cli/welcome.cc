#include "cli/welcome.h"

#include "base/text.h"

namespace easel {
namespace {

std::string shell_word(const std::string& text) {
  if (is_word(text, "/._-+")) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

bool serves_hello_example(Store& store) {
  const Project project = store.projects.all().front();
  const std::optional<Item> route =
      store.items.find_by_name(project.id, Kind::route, "Example: hello");
  return route && project.subdomain.empty() && route->live_version == 1 &&
         flag_member(route->fields, "active");
}

}  // namespace

std::string welcome_text(Supervisor& server, const DataFolder& folder, std::string_view admin_url) {
  const std::string easel = shell_word(std::filesystem::read_symlink("/proc/self/exe"));
  const std::string data = shell_word(folder.path);
  std::string text = fmt::format(
      "\nEasel {} is ready.\n\n  Routes  {}\n  Admin   {}  (MCP at /mcp)\n  Data    {}\n\n",
      EASEL_VERSION, server.routes_url(), admin_url, folder.path.string());
  if (serves_hello_example(server.store()))
    text += fmt::format("Try a route:\n  curl {}/example/hello/world\n\n", server.routes_url());
  text += fmt::format(
      "Connect an agent, as a creator:\n"
      "  claude mcp add easel -- {0} mcp --data {1}\n"
      "  codex mcp add easel -- {0} mcp --data {1}\n\n"
      "See what it asks you to approve:\n"
      "  {0} call list_approvals --data {1}\n\n",
      easel, data);
  return text;
}

}  // namespace easel
