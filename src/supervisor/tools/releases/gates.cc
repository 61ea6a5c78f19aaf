#include "supervisor/tools/releases/gates.h"

#include <algorithm>

#include "base/text.h"
#include "supervisor/tools/items/route_paths.h"

namespace easel {
namespace {

GateOutcome compile_gate(Session& session, const Item& item, const Version& version,
                         const Canvas& canvas) {
  const std::vector<std::string> errors =
      session.checker().validate(item, version.settings, canvas).issues.error_messages();
  if (errors.empty()) return {"compile", GateStatus::passed, "The version compiles."};
  GateOutcome result{
      "compile", GateStatus::failed,
      fmt::format("The version has {}: {}", count_of(errors.size(), "error"), errors.front())};
  result.items = errors;
  return result;
}

GateOutcome path_gate(Store& store, const Item& item, const Version& version) {
  if (item.kind != Kind::route) return {"path", GateStatus::skipped, "Only a route has a path."};
  const Result<> free = check_path_is_free(store, item, *version.settings);
  return free ? GateOutcome{"path", GateStatus::passed,
                            method_and_path(*version.settings) + " is free."}
              : GateOutcome{"path", GateStatus::failed, free.error().message};
}

GateOutcome values_gate(Session& session, const Item& item, const Needs& needs) {
  Store& store = session.store();
  std::vector<std::string> missing;
  // getConfig gives undefined for these, which a script may expect.
  std::vector<std::string> unknown;
  for (const std::string& connection : needs.connections) {
    const std::optional<IntegrationRecord> integration =
        store.integrations.find_by_id_or_name(item.project_id, connection);
    const Result<Json> settings =
        integration ? session.resolver().settings(*integration, Environment::production)
                    : fail("there is no integration {}", connection);
    if (!settings) missing.push_back(settings.error().message);
  }
  for (const std::string& key : needs.config_keys) {
    const std::optional<ConfigEntry> entry = store.app_config.find_by_key(item.project_id, key);
    if (!entry) {
      unknown.push_back("there is no app config key " + key);
    } else if (const Result<Json> value = value_of(*entry, Environment::production); !value) {
      missing.push_back(value.error().message);
    }
  }
  if (missing.empty() && unknown.empty())
    return {"values", GateStatus::passed, "Production has every value that it uses."};
  const GateStatus status = missing.empty() ? GateStatus::warning : GateStatus::failed;
  missing.insert(missing.end(), unknown.begin(), unknown.end());
  GateOutcome result{"values", status, fmt::format("In production, {}.", join(missing, "; "))};
  result.items = missing;
  return result;
}

GateOutcome custom_blocks_gate(const Needs& needs) {
  if (needs.unpromoted.empty())
    return {"custom_blocks", GateStatus::passed,
            "Every custom block and middleware that it uses is promoted."};
  std::vector<std::string> names;
  std::vector<GateReference> refs;
  for (const Item& used : needs.unpromoted) {
    names.push_back(used.name);
    GateReference& reference = refs.emplace_back(
        GateReference{.kind = std::string(name_of(used.kind)), .name = used.name});
    if (!used.id.empty()) reference.id = used.id;
  }
  GateOutcome result{"custom_blocks", GateStatus::failed,
                     fmt::format("Promote these first: {}.", join(names, ", "))};
  result.refs = std::move(refs);
  return result;
}

}  // namespace

Gates run_gates(Session& session, const Item& item, const Version& version, const Needs& needs) {
  Store& store = session.store();
  return {compile_gate(session, item, version, store.canvas_of(version)),
          values_gate(session, item, needs), path_gate(store, item, version),
          custom_blocks_gate(needs)};
}

GateOutcome migrations_gate(const std::vector<MigrationPlan>& plans, const Result<>& outcome) {
  std::vector<std::string> names;
  for (const auto& [integration, migrations] : plans) {
    for (const Migration& migration : migrations) {
      if (!migration.is_in_production)
        names.push_back(fmt::format("{}: {}", integration.name, migration.name));
    }
  }
  GateOutcome result = outcome
                           ? GateOutcome{"migrations", GateStatus::passed,
                                         fmt::format("It brings {} to production.",
                                                     count_of(names.size(), "migration"))}
                           : GateOutcome{"migrations", GateStatus::failed, outcome.error().message};
  result.items = names;
  return result;
}

Gates failed_gates(const Gates& gates) {
  Gates failed;
  std::ranges::copy_if(gates, std::back_inserter(failed), &GateOutcome::has_failed);
  return failed;
}

}  // namespace easel
