#include "supervisor/tools/monitoring/traffic.h"

#include <cmath>

#include "supervisor/tools/async_call.h"

namespace easel {
namespace {

using std::chrono::minutes;

// How many points each route's outline has in the list of all routes.
constexpr std::int64_t outline_steps = 30;

struct Span {
  TrafficLog::Minute first;
  minutes length;
};

Json figures_of(const RouteTally& tally) {
  const auto quantile = [&](double share) {
    return std::round(tally.quantile_ms(share) * 1000) / 1000;
  };
  return {{"requests", tally.requests()},
          {"clientErrors", tally.of_class(4)},
          {"serverErrors", tally.of_class(5)},
          {"p50Ms", quantile(0.5)},
          {"p99Ms", quantile(0.99)}};
}

Json outline_of(std::span<const TrafficLog::Point> points, Span span) {
  const std::int64_t steps = std::min(outline_steps, span.length.count());
  std::vector<std::uint64_t> counts(steps);
  for (const auto& [minute, tally] : points)
    counts.at(std::min((minute - span.first) * steps / span.length, steps - 1)) += tally.requests();
  return counts;
}

Json describe(const Call& call, const TrafficLog& traffic, const Item& route, Span span) {
  const std::vector<TrafficLog::Point> points = traffic.points_of(route.id, span.first);
  const std::optional<Version> live = call.store().live_version(route);
  const ItemSettings& settings = live ? *live->settings : *route.settings;
  RouteTally sum;
  for (const TrafficLog::Point& point : points) sum.add(point.tally);
  Json row = {
      {"id", route.id}, {"name", route.name}, {"method", settings.method}, {"path", settings.path}};
  merge_members(row, figures_of(sum));
  if (!call.has("routeId")) {
    row["requestsPerStep"] = outline_of(points, span);
    return row;
  }
  row["points"] = Json::array();
  for (const auto& [minute, tally] : points)
    merge_members(row["points"].emplace_back(Json{{"at", to_iso(minute)}}), figures_of(tally));
  return row;
}

Result<Json> describe_routes(const Call& call, const TrafficLog& traffic) {
  const minutes length(call.integer("minutes"));
  const Span span{std::chrono::floor<minutes>(wall_time()) - length + minutes(1), length};
  std::vector<Json> rows;
  if (call.has("routeId")) {
    rows.push_back(
        describe(call, traffic, TRY(call.item(Kind::route, call.text("routeId"))), span));
  } else {
    const std::set<std::string> called = traffic.routes_since(span.first);
    for (const Item& route : call.store().items.of_project(TRY(call.project()).id, Kind::route)) {
      if (called.contains(route.id)) rows.push_back(describe(call, traffic, route, span));
    }
    const auto requests_of = [](const Json& row) { return integer_member(row, "requests"); };
    std::ranges::sort(rows, {}, [&](const Json& row) {
      return std::pair(-requests_of(row), text_member(row, "name"));
    });
  }
  return Json{{"stepSeconds", 60}, {"from", to_iso(span.first)}, {"routes", std::move(rows)}};
}

}  // namespace

Task<Result<Json>> get_route_traffic(const AsyncCall& call) {
  return call.read([&traffic = call.services.traffic](const Call& job) {
    return describe_routes(job, traffic);
  });
}

}  // namespace easel
