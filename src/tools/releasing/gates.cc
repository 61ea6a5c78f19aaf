#include "tools/releasing/gates.h"

#include <algorithm>

#include "base/text.h"
#include "routes/path_pattern.h"
#include "tools/items.h"

namespace easel {
namespace {

bool is_served(const Item& route) {
  return route.is_promoted() && flag_member(route.fields, "active");
}

// The routes that may have the same path, without reading all the others.
std::vector<Item> rivals_of(Store& store, const std::string& project_id, const Json& settings) {
  std::string longest;
  std::string literals;
  for (const auto& [type, text] : PathPattern(text_member(settings, "path")).segments) {
    literals =
        type == PathPattern::Segment::Type::literal ? fmt::format("{}/{}", literals, text) : "";
    if (literals.size() > longest.size()) longest = literals;
  }
  return store.items.with_setting_text(project_id, Kind::route, longest);
}

// Projects without a subdomain share one host, so the other route may be in another project.
Result<> check_path_is_free(Store& store, const Item& route, const Json& settings) {
  const std::string subdomain = store.projects.find(route.project_id).value().subdomain;
  for (const Project& project : store.projects.all()) {
    if (project.subdomain != subdomain) continue;
    for (const Item& other : rivals_of(store, project.id, settings)) {
      if (other.id == route.id || !is_served(other) ||
          !take_same_requests(store.live_version(other).value().settings, settings))
        continue;
      return fail(
          ErrorCode::conflict, "In production, {} is taken by {}.", method_and_path(settings),
          project.id == route.project_id ? "the " + mention(other) : "a route of another project");
    }
  }
  return {};
}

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
  std::vector<std::string>
      unknown;  // getConfig gives undefined for these, which a script may expect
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

Result<> check_live_path(Store& store, const Item& route) {
  if (!is_served(route)) return {};
  return check_path_is_free(store, route, store.live_version(route).value().settings);
}

Result<> check_draft_path(Store& store, const Item& route) {
  for (const Item& other : rivals_of(store, route.project_id, route.settings)) {
    if (other.id == route.id || !take_same_requests(other.settings, route.settings)) continue;
    return fail(ErrorCode::conflict, "The {} already has the method and path {}.", mention(other),
                method_and_path(other.settings));
  }
  return {};
}

bool take_same_requests(const Json& left, const Json& right) {
  return left.at("method") == right.at("method") &&
         PathPattern(text_member(left, "path")).signature() ==
             PathPattern(text_member(right, "path")).signature();
}

std::string method_and_path(const Json& settings) {
  return fmt::format("{} {}", text_member(settings, "method"), text_member(settings, "path"));
}

}  // namespace easel
