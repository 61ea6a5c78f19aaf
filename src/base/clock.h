#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace easel {

// For waits and durations.
using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Milliseconds = std::chrono::milliseconds;

// For what is stored or shown.
using Timestamp = std::chrono::sys_time<Milliseconds>;

Timestamp wall_time();
// 2030-05-01T08:00:00.000Z
std::string to_iso(Timestamp time);
// Also takes a space for the T, and a date alone. A time without a zone is in UTC.
std::optional<Timestamp> parse_iso(std::string_view text);

// The same, but only with a time and a zone.
std::optional<Timestamp> parse_zoned_iso(std::string_view text);
// What a database's times can hold.
using PreciseTime = std::chrono::sys_time<std::chrono::microseconds>;

// With six digits after the seconds only where three would lose some.
std::string to_precise_iso(PreciseTime time);
std::optional<PreciseTime> parse_precise_iso(std::string_view text);
// True from the year 1 to 9999, where everybody writes and reads ISO text alike.
bool has_common_year(PreciseTime time);

// Such as 2h15m or 0.5s. The units are ns, us, ms, s, m and h.
std::optional<Milliseconds> parse_duration(std::string_view text);

inline std::int64_t to_number(Timestamp time) { return time.time_since_epoch().count(); }
inline Timestamp to_timestamp(std::int64_t number) { return Timestamp(Milliseconds(number)); }

// Wed, 01 May 2030 08:00:00 GMT
std::string to_http_date(Timestamp time);

inline double in_milliseconds(Clock::duration duration) {
  return static_cast<double>(std::chrono::round<std::chrono::microseconds>(duration).count()) /
         1000;
}

}  // namespace easel
