#include "base/clock.h"

#include <fmt/chrono.h>
#include <fmt/compile.h>
#include <re2/re2.h>

#include <array>
#include <cmath>
#include <ctime>
#include <map>

#include "base/text.h"

namespace easel {
namespace {

// Parses ISO times without a regular expression, which takes thirty times as long. A database may
// ask for a time in each of a million rows.
class IsoReader {
 public:
  explicit IsoReader(std::string_view text) : rest_(text) {}

  PreciseTime read() {
    const PreciseTime day = read_day();
    if (!skip("Tt ")) return day;
    const auto time_of_day = read_time_of_day();
    return day + time_of_day - read_offset();
  }

  bool is_valid() const { return !has_failed_ && rest_.empty(); }

 private:
  std::chrono::sys_days read_day() {
    const int year = read_number(4, 9999);
    expect("-");
    const int month = read_number(2, 12);
    expect("-");
    const auto date = std::chrono::year(year) / month / read_number(2, 31);
    has_failed_ |= !date.ok();
    return has_failed_ ? std::chrono::sys_days() : std::chrono::sys_days(date);
  }

  std::chrono::microseconds read_time_of_day() {
    std::chrono::microseconds time = std::chrono::hours(read_number(2, 23));
    expect(":");
    time += std::chrono::minutes(read_number(2, 59));
    if (!skip(":")) return time;
    time += std::chrono::seconds(read_number(2, 59));
    if (!skip(".")) return time;
    has_failed_ |= !is_at_digit();
    for (std::chrono::microseconds unit(100'000); is_at_digit(); unit /= 10)
      time += unit * read_number(1, 9);
    return time;
  }

  std::chrono::seconds read_offset() {
    if (rest_.empty() || skip("Zz")) return {};
    skip(" ");
    const int sign = rest_.starts_with('-') ? -1 : 1;
    expect("+-");
    std::chrono::seconds offset = std::chrono::hours(read_number(2, 99));
    if (skip(":") || is_at_digit()) offset += std::chrono::minutes(read_number(2, 99));
    if (skip(":")) offset += std::chrono::seconds(read_number(2, 99));
    return offset * sign;
  }

  int read_number(int digits, int largest) {
    int number = 0;
    for (; digits > 0 && is_at_digit(); --digits) {
      number = (number * 10) + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    has_failed_ |= digits > 0 || number > largest;
    return number;
  }

  bool is_at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }

  // Takes one character if it is among these.
  bool skip(std::string_view characters) {
    if (rest_.empty() || !characters.contains(rest_.front())) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(std::string_view characters) { has_failed_ |= !skip(characters); }

  std::string_view rest_;
  bool has_failed_ = false;
};

}  // namespace

Timestamp wall_time() { return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now()); }

std::string to_iso(Timestamp time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"), int(date.year()),
                     unsigned(date.month()), unsigned(date.day()), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::string to_precise_iso(PreciseTime time) {
  const auto whole = std::chrono::floor<Milliseconds>(time);
  std::string text = to_iso(whole);
  if (time != whole) text.insert(text.size() - 1, fmt::format("{:03}", (time - whole).count()));
  return text;
}

std::optional<PreciseTime> parse_precise_iso(std::string_view text) {
  IsoReader reader(text);
  const PreciseTime time = reader.read();
  return reader.is_valid() ? std::optional(time) : std::nullopt;
}

std::optional<Timestamp> parse_iso(std::string_view text) {
  return parse_precise_iso(text).transform(
      [](PreciseTime time) { return std::chrono::floor<Milliseconds>(time); });
}

bool has_common_year(PreciseTime time) {
  using std::chrono::sys_days;
  using std::chrono::year;
  return time >= sys_days(year(1) / 1 / 1) && time < sys_days(year(10'000) / 1 / 1);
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
