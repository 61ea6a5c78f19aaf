#pragma once

#include <functional>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "protocol/durable_runs.h"
#include "runtime/engine/run.h"

namespace easel {

// The gates and waits at which a run's branches have stopped. While every branch waits, the run's
// clock stops, and unless a wait ends soon the run leaves memory.
class Waits {
 public:
  // It ends at a time, or when an approval is settled.
  struct Wait {
    std::optional<Timestamp> time;
    std::string approval_id;
  };

  // `is_quiet` is true if every branch stands in a wait.
  Waits(Run& run, std::function<bool()> is_quiet, Callback on_idle)
      : run_(run),
        is_quiet_(std::move(is_quiet)),
        on_idle_(std::move(on_idle)),
        timer_(run.loop()) {}

  Task<> until(Wait wait);
  // Never ends here: the run goes on after the server's restart.
  Task<> until_restart();
  void wake(const std::string& approval_id);

  // From now on even a short wait takes the run out of memory.
  void wind_down();
  bool is_winding_down() const { return is_winding_down_; }
  void stop() { timer_.cancel(); }

  // Moves the run's deadline by the time that it has spent waiting.
  void update_clock();

  // For a run that leaves memory to wait.
  RunReport report() const;

 private:
  struct Waiter;

  void check_idle();

  Run& run_;
  std::function<bool()> is_quiet_;
  Callback on_idle_;
  Timer timer_;
  std::list<Waiter*> waiters_;
  std::set<std::string> settled_;  // approvals
  std::optional<Instant> quiet_since_;
  Instant counted_until_;
  bool is_winding_down_ = false;
};

}  // namespace easel
