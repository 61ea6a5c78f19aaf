#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "base/clock.h"
#include "base/members.h"

namespace easel {

// How one route's requests went, over some stretch of time.
struct RouteTally {
  // The longest duration in each bucket, in microseconds. One more bucket takes the rest.
  static constexpr std::array<std::int64_t, 18> bucket_bounds = {
      50,     100,     250,     500,     1000,      2500,      5000,      10'000,     25'000,
      50'000, 100'000, 250'000, 500'000, 1'000'000, 2'500'000, 5'000'000, 10'000'000, 30'000'000};

  void add(int status, Clock::duration duration);
  void add(const RouteTally& other);

  std::uint64_t requests() const;
  // Of the statuses that start with this digit.
  std::uint64_t of_class(int digit) const { return by_class.at(digit - 1); }
  // The time within which this share of the requests was answered, estimated from the buckets.
  double quantile_ms(double share) const;

  std::array<std::uint64_t, 5> by_class{};
  std::array<std::uint64_t, bucket_bounds.size() + 1> by_duration{};
  std::int64_t microseconds = 0;  // of all together

  EASEL_MEMBERS(by_class, by_duration, microseconds)
};

// What one worker has served since its last report.
struct TrafficReport {
  bool is_empty() const { return routes.empty() && refusals.empty(); }

  std::unordered_map<std::string, RouteTally> routes;  // by id
  std::map<std::string, std::uint64_t> refusals;  // of requests that reached no route, by reason

  EASEL_MEMBERS(routes, refusals)
};

}  // namespace easel
