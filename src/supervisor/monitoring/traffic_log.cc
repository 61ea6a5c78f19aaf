#include "supervisor/monitoring/traffic_log.h"

#include "base/limits.h"

namespace easel {

void TrafficLog::add(const TrafficReport& report) {
  add_to_minutes(report);
  const std::scoped_lock lock(mutex_);

  for (const auto& [route_id, tally] : report.routes) totals_.routes[route_id].add(tally);
  for (const auto& [reason, count] : report.refusals) totals_.refusals[reason] += count;
}

void TrafficLog::count_refusal(std::string_view reason) {
  const std::scoped_lock lock(mutex_);
  ++totals_.refusals[std::string(reason)];
}

TrafficReport TrafficLog::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

void TrafficLog::add_to_minutes(const TrafficReport& report) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::floor<std::chrono::minutes>(wall_time());
  for (const auto& [route_id, tally] : report.routes) {
    const auto [point, is_new] = minutes_[now].try_emplace(route_id);
    point->second.add(tally);
    if (is_new) ++point_count_;
  }
  forget_old_minutes(now);
}

std::set<std::string> TrafficLog::routes_since(Minute first) const {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> ids;
  for (auto minute = minutes_.lower_bound(first); minute != minutes_.end(); ++minute) {
    for (const auto& [id, tally] : minute->second) ids.insert(id);
  }
  return ids;
}

void TrafficLog::forget_old_minutes(Minute now) {
  while (!minutes_.empty() && (point_count_ > limits::traffic_points_max ||
                               minutes_.begin()->first < now - limits::traffic_age_max))
    point_count_ -= minutes_.extract(minutes_.begin()).mapped().size();
}

std::vector<TrafficLog::Point> TrafficLog::points_of(const std::string& route_id,
                                                     Minute first) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Point> points;
  for (const auto& [minute, routes] : minutes_) {
    if (minute < first) continue;
    if (const auto found = routes.find(route_id); found != routes.end())
      points.push_back({minute, found->second});
  }
  return points;
}

}  // namespace easel
