#include "runtime/connectors/sqlite/sqlite_times.h"

#include <cmath>

namespace easel {
namespace {

constexpr double julian_day_of_year_1 = 1'721'425.5;
constexpr double julian_day_of_1970 = 2'440'587.5;
constexpr double julian_day_of_year_10000 = 5'373'484.5;
constexpr double milliseconds_per_day = 86'400'000;

// Such as 20270129.
std::optional<PreciseTime> time_from_day_digits(double number) {
  if (number < 1e7 || number >= 3e7 || number != std::floor(number)) return std::nullopt;
  const auto digits = static_cast<int>(number);
  const auto date = std::chrono::year(digits / 10'000) / (digits / 100 % 100) / (digits % 100);
  return date.ok() ? std::optional<PreciseTime>(std::chrono::sys_days(date)) : std::nullopt;
}

std::optional<PreciseTime> if_common(std::optional<PreciseTime> time) {
  return time && has_common_year(*time) ? time : std::nullopt;
}

// Text starts with its local day, which no zone moves by more than a day. So the text of two times
// that are this far apart is in their order.
std::string day_before(std::string_view time) { return fmt::format("date({}, '-3 days')", time); }
std::string day_after(std::string_view time) { return fmt::format("date({}, '+3 days')", time); }

// In an index, numbers come before all text, and blobs after it.
std::string is_number(std::string_view sql) { return fmt::format("{} < ''", sql); }
std::string is_from(std::string_view sql, std::string_view day) {
  return fmt::format("{} >= COALESCE({}, '')", sql, day);
}
std::string is_before(std::string_view sql, std::string_view day) {
  return fmt::format("{} < COALESCE({}, x'')", sql, day);
}

}  // namespace

std::optional<PreciseTime> time_from_number(double number) {
  if (number >= julian_day_of_year_1 && number < julian_day_of_year_10000)
    return to_timestamp(std::llround((number - julian_day_of_1970) * milliseconds_per_day));
  if (const auto day = time_from_day_digits(number)) return day;

  // Seconds, milliseconds, microseconds and nanoseconds since 1970.
  double size_max = 1e11;
  for (const double microseconds : {1e6, 1e3, 1.0, 1e-3}) {
    if (std::abs(number) < size_max)
      return if_common(PreciseTime(std::chrono::microseconds(std::llround(number * microseconds))));
    size_max *= 1000;
  }
  return std::nullopt;
}

std::optional<PreciseTime> time_from_text(std::string_view text) {
  // Go writes the zone's name after its offset, and Ruby writes UTC in place of one.
  const std::size_t last_space = text.rfind(' ');
  if (last_space != std::string_view::npos && last_space > std::size("2027-01-29")) {
    const std::string_view name = text.substr(last_space + 1);
    const bool has_offset = text.substr(std::size("2027-01-29")).find_first_of("+-") <
                            last_space - std::size("2027-01-29");
    if (has_offset || name == "UTC" || name == "GMT") text = text.substr(0, last_space);
  }
  return if_common(parse_precise_iso(text));
}

std::string to_sortable(PreciseTime time) {
  std::string text = to_precise_iso(time);
  if (time == std::chrono::floor<Milliseconds>(time)) text.insert(text.size() - 1, "000");
  return text;
}

std::string time_index_hint(const std::string& sql, const Bounds& bounds) {
  const std::string below = bounds.high.empty() ? "" : is_before(sql, day_after(bounds.high));
  if (bounds.low.empty()) return below.empty() ? "" : below + " AND ";
  return fmt::format("({}{}{} OR {}) AND ", is_from(sql, day_before(bounds.low)),
                     below.empty() ? "" : " AND ", below, is_number(sql));
}

// The index finds the last wanted row in the order of the text. Rows days beyond it are not wanted.
std::string time_sort_hint(const std::string& sql, const FirstRows& first) {
  const std::string last_day = fmt::format(
      "(SELECT {0} {1} AND {2} >= '0000-' AND {2} < ':' ORDER BY {2} {3} LIMIT 1 OFFSET {4})",
      first.is_descending ? day_before(sql) : day_after(sql), first.source, sql,
      first.is_descending ? "DESC" : "ASC", first.count);
  if (first.is_descending)
    return fmt::format("({} OR {} OR {} IS NULL) AND ", is_from(sql, last_day), is_number(sql),
                       sql);
  return fmt::format("({0} OR {1} >= x'' OR {1} IS NULL) AND ", is_before(sql, last_day), sql);
}

}  // namespace easel
