#include "worker/routes/router.h"

#include "base/net/url.h"

namespace easel {
namespace {

using Type = PathPattern::Segment::Type;

std::shared_ptr<const Route> with_method(const std::vector<std::shared_ptr<const Route>>& routes,
                                         std::string_view method) {
  const auto found = std::ranges::find(routes, method, &Route::method);
  return found == routes.end() ? nullptr : *found;
}

}  // namespace

void Router::add(std::shared_ptr<const Route> route) {
  Branch* branch = &root_;
  for (const auto& [type, text] : route->path.segments) {
    if (type == Type::rest) return branch->taking_the_rest.push_back(std::move(route));
    auto& next = type == Type::param ? branch->param : branch->literals[text];
    if (!next) next = std::make_unique<Branch>();
    branch = next.get();
  }
  branch->ending_here.push_back(std::move(route));
}

std::shared_ptr<const Route> Router::search(const Branch& branch, std::string_view method,
                                            std::span<const std::string> segments) {
  std::shared_ptr<const Route> route;
  if (segments.empty()) {
    route = with_method(branch.ending_here, method);
  } else {
    const auto literal = branch.literals.find(segments.front());
    if (literal != branch.literals.end())
      route = search(*literal->second, method, segments.subspan(1));
    if (!route && branch.param && !segments.front().empty())
      route = search(*branch.param, method, segments.subspan(1));
  }
  return route ? route : with_method(branch.taking_the_rest, method);
}

std::optional<RouteMatch> Router::find(std::string_view method, std::string_view path) const {
  if (!path.starts_with('/')) return std::nullopt;
  std::vector<std::string> segments;
  for (const std::string_view segment : path_segments(path))
    segments.push_back(percent_decode(segment));

  RouteMatch match{search(root_, method == "HEAD" ? "GET" : method, segments)};
  if (!match.route) return std::nullopt;
  const auto& pattern = match.route->path.segments;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i].type == Type::param)
      match.params.emplace_back(pattern[i].text, std::move(segments[i]));
    if (pattern[i].type == Type::rest)
      match.params.emplace_back(pattern[i].text, join(std::span(segments).subspan(i), "/"));
  }
  return match;
}

std::vector<std::shared_ptr<const Route>> Router::find_all(std::string_view path) const {
  Routes routes;
  for (const char* method : {"GET", "POST", "PUT", "PATCH", "DELETE"}) {
    if (auto match = find(method, path)) routes.push_back(std::move(match->route));
  }
  return routes;
}

}  // namespace easel
