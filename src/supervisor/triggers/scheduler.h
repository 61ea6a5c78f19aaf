#pragma once

#include <optional>
#include <vector>

#include "supervisor/triggers/cron.h"
#include "supervisor/runs/run_states.h"

namespace easel {

Result<Schedule> schedule_of(const Trigger& trigger);

// The item that the trigger starts, if both are on in the environment.
std::optional<Item> armed_target(Store& store, const Trigger& trigger, Environment environment);

// Fires schedule triggers. A tick's run and the time of the next are stored together, so no tick
// fires twice.
class Scheduler {
 public:
  Scheduler(Store& store, Committer& committer, Ledger& ledger, Snapshots& snapshots)
      : store_(store), committer_(committer), ledger_(ledger), snapshots_(snapshots) {}

  void start();
  // To be called after any change to a trigger or an item.
  void reload();

 private:
  struct Armed {
    Trigger trigger;
    Environment environment;
    Schedule schedule;
    TriggerClock clock;
  };

  std::optional<Timestamp> fire_due();
  void refresh(Armed& armed);
  TriggerClock advance(Armed& armed, Timestamp now);
  Result<> fire(const Armed& armed);

  Store& store_;
  Committer& committer_;
  Ledger& ledger_;
  Snapshots& snapshots_;
  std::optional<Timestamp> started_at_;
  std::vector<Armed> armed_;
  Timestamp last_look_ = Timestamp::max();  // the clock may have gone back before the start too
};

}  // namespace easel
