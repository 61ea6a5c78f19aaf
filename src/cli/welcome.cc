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
         route->is_on(Environment::production);
}

// Only a terminal gets a sign-in link, since a log must not hold a credential.
std::string editor_lines(Session& session) {
  const ServerInfo& server = session.server();
  const Result<std::string> token = read_token(server.folder.admin_token());
  if (isatty(STDOUT_FILENO) == 1 && token && session.store().tokens.authenticate(*token))
    return fmt::format("Open the editor (this link signs you in, once):\n  {}{}\n\n",
                       server.admin_url, session.store().sign_in_links.issue(*token));
  return fmt::format("Get a link to the editor:\n  {}\n\n", server.folder.command_line("open"));
}

}  // namespace

std::string welcome_text(Session& session) {
  const ServerInfo& server = session.server();
  const DataFolder& folder = server.folder;
  std::string text = fmt::format(
      "\nEasel {} is ready.\n\n  Routes  {}\n  Admin   {}  (MCP at /mcp)\n  Data    {}\n\n",
      EASEL_VERSION, server.routes_url, server.admin_url, folder.path.string());
  text += editor_lines(session);
  if (serves_hello_example(session.store()))
    text += fmt::format("Try a route:\n  curl {}/example/hello/world\n\n", server.routes_url);
  text += fmt::format(
      "Connect an agent, as a creator:\n"
      "  claude mcp add easel -- {0}\n"
      "  codex mcp add easel -- {0}\n\n",
      folder.command_line("mcp"));
  return text;
}

}  // namespace easel
