#include "tools/needs.h"

#include "blocks/registry.h"
#include "routes/route.h"
#include "shape/check.h"

namespace easel {
namespace {

void note_block(Checker& checker, const Block& block, Needs& needs) {
  const BlockType* type = find_block_type(block.type);
  if (type == nullptr) return;
  needs.config_keys.merge(checker.config_keys_in(type->shape_for(block.data), block.data));
  if (type->connection_group.empty()) return;
  const std::string& connection = text_member(block.data, "connection");
  if (!is_computed_text(connection)) needs.connections.insert(connection);
  if (is_computed_text(connection) && type->connection_group == "database")
    needs.chooses_a_database = true;
}

void note_selections(const Block& call, const Json& settings, Needs& needs) {
  for (const Json& param : member(settings, "inputParams")) {
    const std::string& given = text_member(call.data, text_member(param, "name"));
    if (given.empty() || is_computed_text(given)) continue;
    if (text_member(param, "type") == "integration_selector") needs.connections.insert(given);
    if (text_member(param, "type") == "app_config_selector") needs.config_keys.insert(given);
  }
}

}  // namespace

Needs find_needs(Supervisor& server, const Item& item, const Version& version) {
  Store& store = server.store();
  Needs needs;
  if (item.kind == Kind::route) {
    needs.config_keys =
        server.checker().config_keys_in(shape::object(route_setting_fields()), version.settings);
  }
  std::set<std::string> seen = {item.kind == Kind::custom_block ? item.name : ""};
  for (std::vector<Canvas> unvisited = {store.canvas_of(version)}; !unvisited.empty();) {
    const Canvas current = std::move(unvisited.back());
    unvisited.pop_back();
    for (const Block& block : current.blocks) {
      note_block(server.checker(), block, needs);
      const std::string name = block.is_custom() ? block.type : block.inlined_flow();
      if (name.empty()) continue;
      const std::optional<Item> used = find_callee(store, item.project_id, name);
      const std::optional<Version> live = used ? store.live_version(*used) : std::nullopt;
      if (used) note_selections(block, live ? live->settings : used->settings, needs);
      if (!seen.insert(name).second) continue;
      if (!live) needs.unpromoted_blocks.push_back(used ? used->name : name);
      if (used) unvisited.push_back(live ? store.canvas_of(*live) : store.working_copy(*used));
    }
  }
  return needs;
}

std::vector<MigrationPlan> pending_migrations(Store& store, const Item& item, const Needs& needs) {
  std::vector<MigrationPlan> plans;
  for (IntegrationRecord& integration : store.integrations.of_project(item.project_id)) {
    const bool is_used = needs.chooses_a_database || needs.connections.contains(integration.id) ||
                         needs.connections.contains(integration.name);
    if (!is_used || integration.settings.production.is_null()) continue;
    std::vector<Migration> migrations = store.migrations.of_integration(integration.id);
    if (!std::ranges::all_of(migrations, &Migration::is_in_production))
      plans.push_back({std::move(integration), std::move(migrations)});
  }
  return plans;
}

}  // namespace easel
