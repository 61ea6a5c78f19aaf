#include "supervisor/tools/releases/gates.h"

#include <algorithm>

#include "base/text.h"
#include "supervisor/tools/items/route_paths.h"

namespace easel {
namespace {

Json compile_gate(Supervisor& server, const Item& item, const Version& version,
                  const Canvas& canvas) {
  const std::vector<std::string> errors =
      server.checker().validate(item, version.settings, canvas).issues.error_messages();
  if (errors.empty()) return gate("compile", "passed", "The version compiles.");
  Json result =
      gate("compile", "failed",
           fmt::format("The version has {}: {}", count_of(errors.size(), "error"), errors.front()));
  result["items"] = errors;
  return result;
}

Json path_gate(Store& store, const Item& item, const Version& version) {
  if (item.kind != Kind::route) return gate("path", "skipped", "Only a route has a path.");
  const Result<> free = check_path_is_free(store, item, version.settings);
  return free ? gate("path", "passed", method_and_path(version.settings) + " is free.")
              : gate("path", "failed", free.error().message);
}

Json values_gate(Supervisor& server, const Item& item, const Needs& needs) {
  Store& store = server.store();
  std::vector<std::string> missing;
  // getConfig gives undefined for these, which a script may expect.
  std::vector<std::string> unknown;
  for (const std::string& connection : needs.connections) {
    const std::optional<IntegrationRecord> integration =
        store.integrations.find_by_id_or_name(item.project_id, connection);
    const Result<Json> settings =
        integration ? server.resolver().settings(*integration, Environment::production)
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
    return gate("values", "passed", "Production has every value that it uses.");
  const char* status = missing.empty() ? "warning" : "failed";
  missing.insert(missing.end(), unknown.begin(), unknown.end());
  Json result = gate("values", status, fmt::format("In production, {}.", join(missing, "; ")));
  result["items"] = missing;
  return result;
}

Json custom_blocks_gate(const Needs& needs) {
  if (needs.unpromoted.empty())
    return gate("custom_blocks", "passed",
                "Every custom block and middleware that it uses is promoted.");
  std::vector<std::string> names;
  Json refs = Json::array();
  for (const Item& used : needs.unpromoted) {
    names.push_back(used.name);
    refs.push_back(
        {{"kind", name_of(used.kind)}, {"id", text_or_null(used.id)}, {"name", used.name}});
  }
  Json result =
      gate("custom_blocks", "failed", fmt::format("Promote these first: {}.", join(names, ", ")));
  result["refs"] = std::move(refs);
  return result;
}

}  // namespace

Json gate(const char* name, const char* status, const std::string& message) {
  return {{"gate", name}, {"status", status}, {"message", message}};
}

Json run_gates(Supervisor& server, const Item& item, const Version& version, const Needs& needs) {
  Store& store = server.store();
  return Json::array({compile_gate(server, item, version, store.canvas_of(version)),
                      values_gate(server, item, needs), path_gate(store, item, version),
                      custom_blocks_gate(needs)});
}

Json migrations_gate(const std::vector<MigrationPlan>& plans, const Result<>& outcome) {
  std::vector<std::string> names;
  for (const auto& [integration, migrations] : plans) {
    for (const Migration& migration : migrations) {
      if (!migration.is_in_production)
        names.push_back(fmt::format("{}: {}", integration.name, migration.name));
    }
  }
  Json result =
      outcome
          ? gate("migrations", "passed",
                 fmt::format("It brings {} to production.", count_of(names.size(), "migration")))
          : gate("migrations", "failed", outcome.error().message);
  result["items"] = names;
  return result;
}

Json failed_gates(const Json& gates) {
  Json failed = Json::array();
  std::ranges::copy_if(gates, std::back_inserter(failed),
                       [](const Json& entry) { return entry.at("status") == "failed"; });
  return failed;
}

}  // namespace easel
