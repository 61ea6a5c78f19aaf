#include "tools/needs.h"

#include <re2/re2.h>

#include "blocks/registry.h"
#include "shape/check.h"

namespace easel {
namespace {

void note_block(const Block& block, Needs& needs) {
  const BlockType* type = find_block_type(block.type);
  if (type == nullptr) return;
  static const RE2 config_call(R"(\bgetConfig\(\s*["'`](\w+)["'`]\s*\))");
  for (const Finding& finding : inspect(type->shape_for(block.data), block.data).findings) {
    if (finding.kind != Finding::Kind::code && finding.kind != Finding::Kind::script) continue;
    re2::StringPiece rest(finding.text);
    for (std::string key; RE2::FindAndConsume(&rest, config_call, &key);)
      needs.config_keys.insert(key);
  }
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

Needs find_needs(Store& store, const Item& item, const Canvas& canvas) {
  Needs needs;
  std::set<std::string> seen = {item.kind == Kind::custom_block ? item.name : ""};
  for (std::vector<Canvas> unvisited = {canvas}; !unvisited.empty();) {
    const Canvas current = std::move(unvisited.back());
    unvisited.pop_back();
    for (const Block& block : current.blocks) {
      note_block(block, needs);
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
