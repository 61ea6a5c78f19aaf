#include "supervisor/triggers/cron.h"

#include <cctz/time_zone.h>
#include <algorithm>
#include <array>
#include <bitset>
#include <map>

#include <iterator>
#include <sstream>
#include "base/text.h"

namespace easel {
namespace {

using Seconds = std::chrono::sys_seconds;
using Values = std::bitset<60>;

struct CronField {
  const char* name;
  int least;
  int most;
  std::string_view words;  // three letters each, from `least` on
};

constexpr std::array<CronField, 6> cron_fields = {
    {{"second", 0, 59},
     {"minute", 0, 59},
     {"hour", 0, 23},
     {"day", 1, 31},
     {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
     {"weekday", 0, 7, "sunmontuewedthufrisat"}}};

std::optional<int> parse_value(std::string_view text, const CronField& field) {
  for (std::size_t at = 0; at < field.words.size(); at += 3) {
    if (equals_ignoring_case(field.words.substr(at, 3), text))
      return field.least + static_cast<int>(at / 3);
  }
  if (text.empty() || text.size() > 2 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  const int value = std::stoi(std::string(text));
  return value >= field.least && value <= field.most ? std::optional(value) : std::nullopt;
}

Result<Values> parse_field(std::string_view text, const CronField& field) {
  Values values;
  for (const std::string_view item : split(text, ',')) {
    const auto [range, stride_text] = split_once(item, '/');
    const auto [from, to] = split_once(range, '-');
    const bool is_any = range == "*" || range == "?";
    const std::optional<int> stride =
        item.contains('/') ? parse_value(stride_text, {"", 1, 99}) : 1;
    const std::optional<int> first = is_any ? field.least : parse_value(from, field);
    std::optional<int> last = is_any || item.contains('/') ? field.most : first;
    if (range.contains('-')) last = parse_value(to, field);
    if (field.most == 7 && first > 0 && last == 0) last = 7;  // as in FRI-SUN
    if (!stride || !first || !last || *first > *last) {
      return invalid(
          "the {} \"{}\" is not valid. Use *, values from {} to {}, ranges, lists and /steps.",
          field.name, shorten(item, 40), field.least, field.most);
    }
    for (int value = *first; value <= *last; value += *stride) values.set(value);
  }
  return values;
}

// As Vixie cron has it, in what it matches and in how it meets daylight saving.
struct Cron {
  bool matches_day(cctz::civil_day day) const {
    const int weekday = (static_cast<int>(cctz::get_weekday(day)) + 1) % 7;
    const bool by_date = days[day.day()];
    const bool by_weekday = weekdays[weekday] || (weekday == 0 && weekdays[7]);
    return months[day.month()] &&
           (takes_either_day ? by_date || by_weekday : by_date && by_weekday);
  }

  std::optional<cctz::civil_second> first_match(cctz::civil_second time) const {
    // The 29th of February falls on a given weekday at least once in 40 years.
    for (const auto last_year = time.year() + 40; time.year() <= last_year;) {
      if (!matches_day(cctz::civil_day(time))) {
        time = cctz::civil_day(time) + 1;
      } else if (!hours[time.hour()]) {
        time = cctz::civil_hour(time) + 1;
      } else if (!minutes[time.minute()]) {
        time = cctz::civil_minute(time) + 1;
      } else if (!seconds[time.second()]) {
        ++time;
      } else {
        return time;
      }
    }
    return std::nullopt;
  }

  // For a schedule that fires every hour or more often. It follows the clock, through a repeated
  // hour too.
  std::optional<Timestamp> next_frequent(Seconds from) const {
    while (true) {
      const cctz::civil_second local = cctz::convert(from, zone);
      const auto match = first_match(local);
      if (!match) return std::nullopt;
      const Seconds time = from + std::chrono::seconds(*match - local);
      cctz::time_zone::civil_transition change;
      if (!zone.next_transition(from, &change) || time < zone.lookup(change.to).trans) return time;
      from = zone.lookup(change.to).trans;
    }
  }

  // A skipped time fires right after the jump, and a repeated one only the first time.
  std::optional<Timestamp> next_fixed(Seconds last) const {
    for (auto match = first_match(cctz::convert(last, zone) + 1); match;
         match = first_match(*match + 1)) {
      if (const Seconds time = cctz::convert(*match, zone); time > last) return time;
    }
    return std::nullopt;
  }

  std::optional<Timestamp> operator()(Timestamp time) const {
    const Seconds last = std::chrono::floor<std::chrono::seconds>(time);
    return is_frequent ? next_frequent(last + std::chrono::seconds(1)) : next_fixed(last);
  }

  Values seconds, minutes, hours, days, months, weekdays;
  bool takes_either_day = false;
  bool is_frequent = false;
  cctz::time_zone zone;
};

Result<Cron> parse_cron(std::vector<std::string> words, const cctz::time_zone& zone) {
  if (words.size() == 5) words.insert(words.begin(), "0");
  if (words.size() != 6)
    return invalid("cron has five fields, or six with seconds first, but this has {}",
                   words.size());
  Cron cron{.zone = zone};
  const std::array targets = {&cron.seconds, &cron.minutes, &cron.hours,
                              &cron.days,    &cron.months,  &cron.weekdays};
  for (std::size_t i = 0; i < words.size(); ++i)
    *targets.at(i) = TRY(parse_field(words[i], cron_fields.at(i)));
  const auto is_open = [&](std::size_t field) {
    return words[field].starts_with('*') || words[field] == "?";
  };
  cron.is_frequent = is_open(1) || is_open(2);
  cron.takes_either_day = !is_open(3) && !is_open(5);
  if (!cron(Timestamp())) return invalid("no date ever matches it");
  return cron;
}

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

Result<Schedule> Schedule::parse(std::string_view text, const std::string& zone, Origin origin) {
  cctz::time_zone time_zone;
  if (!is_word(zone, "/_+-") || !is_letter(zone.front()) || zone == "localtime" ||
      !cctz::load_time_zone(zone, &time_zone)) {
    return invalid_field("timezone", "\"{}\" is not an IANA time zone, such as Europe/Paris",
                         shorten(zone, 80));
  }
  static const std::map<std::string, std::string> periods = {
      {"@hourly", "0 * * * *"},  {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
      {"@weekly", "0 0 * * 0"},  {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"},
      {"@annually", "0 0 1 1 *"}};
  std::vector<std::string> words = words_of(text);
  const std::string first = words.empty() ? "" : to_lower(words.front());
  const std::string_view rest = trim(trim(text).substr(first.size()));

  Schedule schedule;
  if (first == "@every") {
    const std::optional<Milliseconds> period = parse_duration(rest);
    if (!period || *period < std::chrono::seconds(1))
      return invalid_field("schedule", "@every takes a duration of 1s or more, such as 2h15m");
    schedule.next_ = [start = origin.saved_at, period = *period](Timestamp time) {
      // The remainder is kept positive, since the trigger may have been saved while the clock was
      // ahead.
      const Milliseconds since_tick = (((time - start) % period) + period) % period;
      return time - since_tick + period;
    };
  } else if (first == "@at") {
    const std::optional<Timestamp> moment = parse_zoned_iso(rest);
    if (!moment)
      return invalid_field("schedule",
                           "@at takes an ISO time with a zone, such as 2030-05-01T08:00:00Z");
    schedule.next_ = [moment](Timestamp time) { return moment > time ? moment : std::nullopt; };
    schedule.fires_once_ = true;
  } else {
    if (periods.contains(first) && rest.empty())
      words = words_of(fmt::format("{} {}", origin.second, periods.at(first)));
    const Result<Cron> cron = parse_cron(std::move(words), time_zone);
    if (!cron) return invalid_field("schedule", "{}", cron.error().message);
    schedule.next_ = *cron;
  }
  return schedule;
}

}  // namespace easel
