#pragma once

#include "worker/runs/pass.h"

namespace easel {

// What a pass gets from the world at once: the clock, random bytes, app config, the end of a turn
// and failures that depend on the machine. Each is an entry only where a replay could not tell it.
class Readings {
 public:
  explicit Readings(Pass& pass) : pass_(pass) {}

  std::string read(StepRecord& step, const std::string& name,
                   const std::function<std::string()>& fresh);
  Timestamp now(StepRecord& step);
  Result<> check(Result<> outcome);
  bool may_fail_next_check() const {
    return !pass_.is_replaying() || pass_.outline.failed_checks.contains(checks_ + 1);
  }
  bool is_turn_over(Instant turn_end);

 private:
  Pass& pass_;
  std::int64_t checks_ = 0;
};

}  // namespace easel
