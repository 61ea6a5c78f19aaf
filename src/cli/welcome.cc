#include "cli/welcome.h"

#include <unistd.h>

#include "cli/client.h"

namespace easel {
namespace {

bool serves_hello_example(Store& store) {
  const Project project = store.projects.all().front();
  const std::optional<Item> route =
      store.items.find_by_name(project.id, Kind::route, "Example: hello");
  return route && project.subdomain.empty() && route->live_version == 1 &&
         flag_member(route->fields, "active");
}

// Only a terminal gets a link: a log must not hold a way in.
std::string editor_lines(Supervisor& server, std::string_view admin_url) {
  const Result<std::string> token = read_token(server.folder().admin_token());
  if (isatty(STDOUT_FILENO) == 1 && token && server.store().tokens.authenticate(*token))
    return fmt::format("Open the editor (this link signs you in, once):\n  {}{}\n\n", admin_url,
                       server.store().sign_in_links.issue(*token));
  return fmt::format("Get a link to the editor:\n  {}\n\n", server.folder().command_line("open"));
}

}  // namespace

std::string welcome_text(Supervisor& server, std::string_view admin_url) {
  const DataFolder& folder = server.folder();
  std::string text = fmt::format(
      "\nEasel {} is ready.\n\n  Routes  {}\n  Admin   {}  (MCP at /mcp)\n  Data    {}\n\n",
      EASEL_VERSION, server.routes_url(), admin_url, folder.path.string());
  text += editor_lines(server, admin_url);
  if (serves_hello_example(server.store()))
    text += fmt::format("Try a route:\n  curl {}/example/hello/world\n\n", server.routes_url());
  text += fmt::format(
      "Connect an agent, as a creator:\n"
      "  claude mcp add easel -- {0}\n"
      "  codex mcp add easel -- {0}\n\n",
      folder.command_line("mcp"));
  return text;
}

}  // namespace easel
