#include "base/clock.h"

#include <fmt/chrono.h>

#include <ctime>

namespace easel {
namespace {

std::tm in_utc(Timestamp time) {
  return fmt::gmtime(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
}

}  // namespace

Timestamp wall_time() { return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now()); }

std::string to_iso(Timestamp time) {
  const Milliseconds fraction = time - std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", in_utc(time), fraction.count());
}

std::string to_http_date(Timestamp time) {
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", in_utc(time));
}

}  // namespace easel
