#include "cli/examples.h"

#include "tools/registry.h"

namespace easel {
namespace {

Task<Result<>> install_route(Supervisor& server, Json example) {
  Token author = local_admin();
  author.project_id = server.store().projects.all().front().id;
  const auto call = [&](const char* tool, Json arguments) {
    return call_tool(server, author, tool, std::move(arguments));
  };

  example["route"]["active"] = true;
  const Json route = CO_TRY(co_await call("save_route", example["route"]));
  Json target = {{"kind", "route"}, {"id", route.at("id")}};
  const Json edit = {
      {"target", target}, {"revision", 0}, {"ops", example["ops"]}, {"auto_layout", true}};
  CO_TRY(co_await call("edit_canvas", edit));
  Json commit = target;
  commit["title"] = "Example";
  target["versionId"] = CO_TRY(co_await call("commit_version", commit)).at("versionId");
  const Json deployment = CO_TRY(co_await call("promote_version", target));
  if (deployment.at("status") != "live") co_return fail("{}", to_text(deployment.at("failed")));
  co_return Result<>();
}

}  // namespace

Task<Result<>> install_examples(Supervisor& server) {
  for (const Asset& asset : example_assets()) {
    const Result<> installed = co_await install_route(server, CO_TRY(parse_json(asset.text)));
    if (!installed)
      co_return fail("Cannot install the example {}: {}", asset.name, installed.error().message);
  }
  co_return Result<>();
}

}  // namespace easel
