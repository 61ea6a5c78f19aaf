#include <array>

#include "base/fuzzing_test.h"
#include "supervisor/triggers/cron.h"

namespace easel {

void fuzz(std::string_view input) {
  // The night on which Berlin's clocks go forward.
  static const Timestamp start = parse_iso("2030-03-30T23:00:00Z").value();
  for (const char* zone : {"UTC", "Europe/Berlin", "Australia/Lord_Howe"}) {
    const Result<Schedule> schedule = Schedule::parse(input, zone, {.saved_at = start});
    if (!schedule) return require(!schedule.error().message.empty(), "a refusal says why");
    std::optional<Timestamp> time = start;
    for (int tick = 0; tick < 3 && time; ++tick) {
      const std::optional<Timestamp> next = schedule->next_after(*time);
      require(!next || *next > *time, "each tick comes after the one before");
      time = next;
    }
  }
}

}  // namespace easel
