#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"

namespace easel {

// When a schedule trigger fires. It does no I/O but to load the time zone.
class Schedule {
 public:
  struct Origin {
    Timestamp saved_at;  // `@every` counts from here
    int second = 0;      // at which `@daily` and its like fire
  };

  // Five or six fields of cron, `@every 2h15m`, `@at <time>`, or `@daily` and its like.
  static Result<Schedule> parse(std::string_view text, const std::string& zone, Origin origin);

  // Nothing if it never fires again.
  std::optional<Timestamp> next_after(Timestamp time) const { return next_(time); }
  bool fires_once() const { return fires_once_; }

 private:
  std::function<std::optional<Timestamp>(Timestamp)> next_;
  bool fires_once_ = false;
};

}  // namespace easel
