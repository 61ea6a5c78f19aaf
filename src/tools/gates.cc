#include "tools/gates.h"

#include "base/text.h"
#include "routes/path_pattern.h"
#include "tools/items.h"

namespace easel {
namespace {

Json gate(const char* name, const char* status, const std::string& message) {
  return {{"gate", name}, {"status", status}, {"message", message}};
}

bool is_served(const Item& route) {
  return route.is_promoted() && flag_member(route.fields, "active");
}

// Projects without a subdomain share one host, so the other route may be in another project.
Result<> check_path_is_free(Store& store, const Item& route, const Json& settings) {
  const std::string subdomain = store.projects.find(route.project_id).value().subdomain;
  for (const Project& project : store.projects.all()) {
    if (project.subdomain != subdomain) continue;
    for (const Item& other : store.items.of_project(project.id, Kind::route)) {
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

Json custom_blocks_gate(Store& store, const Item& item, const Canvas& canvas) {
  Json missing = Json::array();
  std::vector<std::string> names;
  std::set<std::string> seen = {item.kind == Kind::custom_block ? item.name : ""};
  for (std::set<std::string> unvisited = custom_types_on(canvas); !unvisited.empty();) {
    const std::string type = std::move(unvisited.extract(unvisited.begin()).value());
    if (!seen.insert(type).second) continue;
    const std::optional<Item> used =
        store.items.find_by_name(item.project_id, Kind::custom_block, type);
    if (!used || !used->is_promoted()) {
      missing.push_back(
          {{"kind", "custom_block"}, {"id", used ? Json(used->id) : Json()}, {"name", type}});
      names.push_back(type);
    }
    if (!used) continue;
    const std::optional<Version> live = store.live_version(*used);
    unvisited.merge(custom_types_on(live ? store.canvas_of(*live) : store.working_copy(*used)));
  }
  if (missing.empty())
    return gate("custom_blocks", "passed", "Every custom block that it uses is promoted.");
  Json result =
      gate("custom_blocks", "failed", fmt::format("Promote these first: {}.", join(names, ", ")));
  result["refs"] = std::move(missing);
  return result;
}

}  // namespace

Json run_gates(Supervisor& server, const Item& item, const Version& version) {
  Store& store = server.store();
  const Canvas canvas = store.canvas_of(version);
  return Json::array({compile_gate(server, item, version, canvas), path_gate(store, item, version),
                      custom_blocks_gate(store, item, canvas)});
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

bool take_same_requests(const Json& left, const Json& right) {
  return left.at("method") == right.at("method") &&
         PathPattern(text_member(left, "path")).signature() ==
             PathPattern(text_member(right, "path")).signature();
}

std::string method_and_path(const Json& settings) {
  return fmt::format("{} {}", text_member(settings, "method"), text_member(settings, "path"));
}

}  // namespace easel
