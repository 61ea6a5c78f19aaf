#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "model/routes/traffic.h"

namespace easel {

// Adds up the reports of production's workers. It is kept in memory, so a restart begins it anew.
// Any thread may use it.
class TrafficLog {
 public:
  using Minute = std::chrono::sys_time<std::chrono::minutes>;
  struct Point {
    Minute minute;
    RouteTally tally;
  };

  void add(const TrafficReport& report);
  // Adds another node's report, which counts for the minutes but not for the totals.
  void add_to_minutes(const TrafficReport& report);
  void count_refusal(std::string_view reason);

  // Since the start.
  TrafficReport totals() const;
  std::set<std::string> routes_since(Minute first) const;
  // The minutes from `first` on in which the route had requests, in order.
  std::vector<Point> points_of(const std::string& route_id, Minute first) const;

 private:
  void forget_old_minutes(Minute now);

  mutable std::mutex mutex_;
  TrafficReport totals_;
  std::map<Minute, std::map<std::string, RouteTally>> minutes_;
  std::size_t point_count_ = 0;
};

}  // namespace easel
