#include "base/clock.h"

#include <fmt/chrono.h>
#include <fmt/compile.h>
#include <re2/re2.h>

#include <array>
#include <cmath>
#include <ctime>
#include <map>

namespace easel {

Timestamp wall_time() { return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now()); }

std::string to_iso(Timestamp time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"), int(date.year()),
                     unsigned(date.month()), unsigned(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::optional<Timestamp> parse_iso(std::string_view text) {
  static const RE2 pattern(
      R"((\d{4})-(\d\d)-(\d\d)(?:[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,3})\d*)?)?)"
      R"((?:[Zz]| ?([+-])(\d\d)(?::?(\d\d)(?::(\d\d))?)?)?)?)");
  std::array<std::string, 11> parts;
  auto& [year, month, day, hour, minute, second, fraction, sign, zone_hour, zone_minute,
         zone_second] = parts;
  if (!RE2::FullMatch({text.data(), text.size()}, pattern, &year, &month, &day, &hour, &minute,
                      &second, &fraction, &sign, &zone_hour, &zone_minute, &zone_second)) {
    return std::nullopt;
  }
  const auto number = [](const std::string& digits) {
    return digits.empty() ? 0 : std::stoi(digits);
  };
  const auto span = [&](const std::string& hours, const std::string& minutes,
                        const std::string& seconds) {
    return std::chrono::hours(number(hours)) + std::chrono::minutes(number(minutes)) +
           std::chrono::seconds(number(seconds));
  };
  const auto date = std::chrono::year(number(year)) / number(month) / number(day);
  if (!date.ok()) return std::nullopt;
  fraction.resize(3, '0');
  const auto offset = span(zone_hour, zone_minute, zone_second) * (sign == "-" ? -1 : 1);
  return std::chrono::sys_days(date) + span(hour, minute, second) + Milliseconds(number(fraction)) -
         offset;
}

std::optional<Timestamp> parse_zoned_iso(std::string_view text) {
  static const RE2 has_zone(R"((?i).*:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d))");
  return RE2::FullMatch(std::string(text), has_zone) ? parse_iso(text) : std::nullopt;
}

std::optional<Milliseconds> parse_duration(std::string_view text) {
  static const RE2 term(R"((\d+(?:\.\d*)?|\.\d+)(ns|us|ms|s|m|h))");
  static const std::map<std::string, double> units = {{"ns", 1e-6}, {"us", 1e-3}, {"ms", 1},
                                                      {"s", 1e3},   {"m", 6e4},   {"h", 3.6e6}};
  re2::StringPiece rest(text.data(), text.size());
  double total = 0;
  double amount = 0;
  for (std::string unit; RE2::Consume(&rest, term, &amount, &unit);)
    total += amount * units.at(unit);
  if (text.empty() || !rest.empty() || total > 0x1p50) return std::nullopt;
  return Milliseconds(std::llround(total));
}

std::string to_http_date(Timestamp time) {
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(seconds));
}

}  // namespace easel
