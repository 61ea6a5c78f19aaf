#include "supervisor/triggers/cron.h"

#include <gmock/gmock.h>

namespace easel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Timestamp at(const char* text) { return parse_iso(text).value(); }

// In UTC, as "03-28 01:00:00".
std::vector<std::string> ticks(const char* text, const char* zone, const char* after,
                               const char* until) {
  const Schedule schedule = Schedule::parse(text, zone, {at(after), 7}).value();
  std::vector<std::string> times;
  for (auto time = schedule.next_after(at(after)); time && time <= at(until);
       time = schedule.next_after(*time)) {
    times.push_back(to_iso(*time).substr(5, 14).replace(5, 1, " "));
  }
  return times;
}

TEST(Cron, ASkippedTimeFiresRightAfterTheJump) {
  EXPECT_THAT(ticks("30 2 * * *", "Europe/Paris", "2027-03-27", "2027-03-30"),
              ElementsAre("03-27 01:30:00", "03-28 01:00:00", "03-29 00:30:00"));
}

TEST(Cron, ARepeatedTimeFiresOnce) {
  EXPECT_THAT(ticks("30 2 * * *", "Europe/Paris", "2027-10-30", "2027-11-02"),
              ElementsAre("10-30 00:30:00", "10-31 00:30:00", "11-01 01:30:00"));
  EXPECT_THAT(ticks("30 2 * * *", "Europe/Paris", "2027-10-31T01:10Z", "2027-11-01"),
              ElementsAre());
}

TEST(Cron, AFrequentJobMissesNoQuarterHour) {
  for (const auto& [from, to] :
       {std::pair("2027-03-27", "2027-03-29"), std::pair("2027-10-30", "2027-11-01")}) {
    EXPECT_EQ(ticks("*/15 * * * *", "Europe/Paris", from, to),
              ticks("@every 15m", "UTC", from, to));
    EXPECT_EQ(ticks("*/15 * * * *", "Europe/Paris", from, to).size(), 192);
  }
}

TEST(Cron, TakesSecondsNamesListsAndSteps) {
  EXPECT_THAT(ticks("10,20 15 6 * jan MON-tue", "UTC", "2027-01-01", "2027-01-10"),
              ElementsAre("01-04 06:15:10", "01-04 06:15:20", "01-05 06:15:10", "01-05 06:15:20"));
  EXPECT_THAT(ticks(" 0  5/12\t* * 7", "UTC", "2027-01-01", "2027-01-05"),
              ElementsAre("01-03 05:00:00", "01-03 17:00:00"));
}

TEST(Cron, FiresOnEitherDayWhereBothAreRestricted) {
  EXPECT_THAT(ticks("0 0 5 * 5", "UTC", "2027-01-02", "2027-01-10"),
              ElementsAre("01-05 00:00:00", "01-08 00:00:00"));
}

TEST(Schedule, APeriodFiresAtItsTriggersOwnSecond) {
  EXPECT_THAT(ticks("@daily", "Asia/Tokyo", "2027-01-01", "2027-01-02"),
              ElementsAre("01-01 15:00:07"));
}

TEST(Schedule, AMomentFiresOnceAndNeverInThePast) {
  EXPECT_THAT(ticks("@at 2027-01-01T10:00:00+02:00", "UTC", "2027-01-01", "2028-01-01"),
              ElementsAre("01-01 08:00:00"));
  EXPECT_THAT(ticks("@at 2026-01-01T10:00:00Z", "UTC", "2027-01-01", "2028-01-01"), ElementsAre());
}

TEST(Schedule, NamesWhatIsWrong) {
  const auto refusal = [](const char* text, const char* zone = "UTC") {
    return Schedule::parse(text, zone, {}).error().message;
  };
  EXPECT_THAT(refusal("* * *"), HasSubstr("five fields"));
  EXPECT_THAT(refusal("0 24 * * *"), HasSubstr("hour"));
  EXPECT_THAT(refusal("0 0 30 2 *"), HasSubstr("no date"));
  EXPECT_THAT(refusal("@every 999ms"), HasSubstr("1s"));
  EXPECT_THAT(refusal("@at 2030-01-01T00:00:00"), HasSubstr("zone"));
  for (const char* zone : {"+02:00", "Paris", "../UTC", "/etc/localtime", ""})
    EXPECT_THAT(refusal("@daily", zone), HasSubstr("IANA"));
}

}  // namespace
}  // namespace easel
