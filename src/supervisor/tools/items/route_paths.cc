#include "supervisor/tools/items/route_paths.h"

#include "model/routes/path_pattern.h"
#include "supervisor/tools/items/items.h"

namespace easel {
namespace {

bool take_same_requests(const ItemSettings& left, const ItemSettings& right) {
  return left.method == right.method &&
         PathPattern(left.path).signature() == PathPattern(right.path).signature();
}

// The routes that may have the same path, without reading all the others.
std::vector<Item> similar_routes(Store& store, const std::string& project_id,
                                 const ItemSettings& settings) {
  std::string longest;
  std::string literals;
  for (const auto& [type, text] : PathPattern(settings.path).segments) {
    literals =
        type == PathPattern::Segment::Type::literal ? fmt::format("{}/{}", literals, text) : "";
    if (literals.size() > longest.size()) longest = literals;
  }
  return store.items.with_setting_text(project_id, Kind::route, longest);
}

}  // namespace

// Projects without a subdomain share one host, so the other route may be in another project.
Result<> check_path_is_free(Store& store, const Item& route, const ItemSettings& settings) {
  const std::string subdomain = store.projects.find(route.project_id).value().subdomain;
  for (const Project& project : store.projects.all()) {
    if (project.subdomain != subdomain) continue;
    for (const Item& other : similar_routes(store, project.id, settings)) {
      if (other.id == route.id || !other.is_on(Environment::production) ||
          !take_same_requests(*store.live_version(other).value().settings, settings))
        continue;
      return about_field("path",
                         fail(ErrorCode::already_exists, "In production, {} is taken by {}.",
                              method_and_path(settings),
                              project.id == route.project_id ? "the " + mention(other)
                                                             : "a route of another project"));
    }
  }
  return {};
}

Result<> check_live_path(Store& store, const Item& route) {
  if (!route.is_on(Environment::production)) return {};
  return check_path_is_free(store, route, *store.live_version(route).value().settings);
}

Result<> check_draft_path(Store& store, const Item& route) {
  for (const Item& other : similar_routes(store, route.project_id, *route.settings)) {
    if (other.id == route.id || !take_same_requests(*other.settings, *route.settings)) continue;
    return about_field("path",
                       fail(ErrorCode::already_exists, "The {} already has the method and path {}.",
                            mention(other), method_and_path(*other.settings)));
  }
  return {};
}

std::string method_and_path(const ItemSettings& settings) {
  return fmt::format("{} {}", settings.method, settings.path);
}

}  // namespace easel
