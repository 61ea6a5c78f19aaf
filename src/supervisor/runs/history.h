#pragma once

#include "supervisor/sessions/sessions.h"

namespace easel {

// Keeps each environment's ended runs within the history limits. It belongs to the Committer's
// thread.
class History {
 public:
  explicit History(Session& session) : session_(session), store_(session.store()) {}

  // Reads the totals that the limit is checked against. It is called at the start, and in a cluster
  // periodically, since other nodes end runs too.
  void recount();
  // The run may be pruned from now on, or no longer.
  void add(const RunRecord& run) { change(run.environment, run.bytes); }
  void take_out(const RunRecord& run) { change(run.environment, -run.bytes); }

  // Periodic tasks. The second prunes what is not a run's: events, keys and the approvals of
  // changes.
  std::optional<Timestamp> prune_runs();
  std::optional<Timestamp> prune_others();

 private:
  void change(Environment environment, std::int64_t bytes);
  std::int64_t bytes_max() const;
  // Gives how many it has pruned.
  std::size_t prune(Environment environment);

  Session& session_;
  Store& store_;
  std::array<std::int64_t, environments.size()> bytes_{};  // as of the last commit
  std::array<bool, environments.size()> is_stuck_{};       // over the limit, with nothing to prune
  Instant runs_due_;
  Instant others_due_;
};

}  // namespace easel
