#include "supervisor/tools/releases/needs.h"

#include <algorithm>
#include <set>

#include "model/routes/route_settings.h"
#include "runtime/blocks/registry.h"

namespace easel {
namespace {

void note_block(Checker& checker, const Block& block, Needs& needs) {
  const BlockType* type = find_block_type(block.type);
  if (type == nullptr) return;
  needs.config_keys.merge(checker.config_keys_in(type->schema_for(block.data), block.data));
  if (type->connection_group.empty()) return;
  const std::string& connection = text_member(block.data, "connection");
  if (!is_computed_text(connection)) needs.connections.insert(connection);
  if (is_computed_text(connection) && type->connection_group == "database")
    needs.chooses_a_database = true;
}

void note_selections(const Block& call, const ItemSettings& settings, Needs& needs) {
  for (const InputParam& param : settings.input_params) {
    const std::string& given = text_member(call.data, param.name);
    if (given.empty() || is_computed_text(given)) continue;
    if (param.type == "integration_selector") needs.connections.insert(given);
    if (param.type == "app_config_selector") needs.config_keys.insert(given);
  }
}

}  // namespace

Needs find_needs(Session& session, const Item& item, const Version& version) {
  Store& store = session.store();
  Needs needs;
  if (item.kind == Kind::route) {
    needs.config_keys = session.checker().config_keys_in(schema::object(route_setting_fields()),
                                                         version.settings.json());
  }

  std::set<std::string> seen = {item.id};
  std::vector<std::pair<ItemSettings, Canvas>> unvisited = {
      {*version.settings, store.canvas_of(version)}};
  // `missing` stands for one that has been deleted. Gives the settings that production would use.
  const auto follow = [&](const std::optional<Item>& used, Item missing) -> ItemSettings {
    const std::optional<Version> live = used ? store.live_version(*used) : std::nullopt;
    ItemSettings settings = live ? *live->settings : *used.value_or(Item()).settings;
    if (!seen.insert(used ? used->id : missing.name).second) return settings;
    if (!live) needs.unpromoted.push_back(used.value_or(std::move(missing)));
    if (used)
      unvisited.emplace_back(settings, live ? store.canvas_of(*live) : store.working_copy(*used));
    return settings;
  };

  while (!unvisited.empty()) {
    const auto [settings, canvas] = std::move(unvisited.back());
    unvisited.pop_back();
    const Kind chained_kind = canvas.kind == Kind::route ? Kind::middleware : Kind::custom_block;
    for (const std::string& id : settings.chained_ids())
      follow(store.items.find(id), {.kind = chained_kind, .name = id + " (deleted)"});
    for (const Block& block : canvas.blocks) {
      note_block(session.checker(), block, needs);
      const std::string name = block.is_custom() ? block.type : block.inlined_flow();
      if (!name.empty())
        note_selections(block,
                        follow(find_callee(store, item.project_id, name),
                               {.kind = Kind::custom_block, .name = name}),
                        needs);
    }
  }
  return needs;
}

std::vector<IntegrationRecord> used_integrations(Store& store, const Item& item,
                                                 const Needs& needs) {
  std::vector<IntegrationRecord> integrations = store.integrations.of_project(item.project_id);
  std::erase_if(integrations, [&](const IntegrationRecord& integration) {
    const bool is_used = needs.chooses_a_database || needs.connections.contains(integration.id) ||
                         needs.connections.contains(integration.name);
    return !is_used || integration.settings.production.is_null();
  });
  return integrations;
}

std::vector<MigrationPlan> pending_migrations(Store& store, const Item& item, const Needs& needs) {
  std::vector<MigrationPlan> plans;
  for (IntegrationRecord& integration : used_integrations(store, item, needs)) {
    std::vector<Migration> migrations = store.migrations.of_integration(integration.id);
    if (!std::ranges::all_of(migrations, &Migration::is_in_production))
      plans.push_back({std::move(integration), std::move(migrations)});
  }
  return plans;
}

}  // namespace easel
