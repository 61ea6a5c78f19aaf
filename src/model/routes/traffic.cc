#include "model/routes/traffic.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace easel {

void RouteTally::add(int status, Clock::duration duration) {
  const std::int64_t taken = std::chrono::round<std::chrono::microseconds>(duration).count();
  ++by_class.at(std::clamp(status / 100, 1, 5) - 1);
  ++by_duration.at(std::ranges::lower_bound(bucket_bounds, taken) - bucket_bounds.begin());
  microseconds += taken;
}

void RouteTally::add(const RouteTally& other) {
  std::ranges::transform(by_class, other.by_class, by_class.begin(), std::plus());
  std::ranges::transform(by_duration, other.by_duration, by_duration.begin(), std::plus());
  microseconds += other.microseconds;
}

std::uint64_t RouteTally::requests() const { return std::reduce(by_class.begin(), by_class.end()); }

double RouteTally::quantile_ms(double share) const {
  double rank = share * static_cast<double>(requests());
  double lower = 0;
  for (std::size_t bucket = 0; bucket < bucket_bounds.size() && rank > 0; ++bucket) {
    const double upper = static_cast<double>(bucket_bounds.at(bucket)) / 1000;
    const auto count = static_cast<double>(by_duration.at(bucket));
    if (rank <= count) return lower + ((upper - lower) * rank / count);
    rank -= count;
    lower = upper;
  }
  return lower;
}

}  // namespace easel
