#pragma once

#include <atomic>

#include "supervisor/runs/committer.h"
#include "supervisor/runs/leases.h"
#include "supervisor/runs/run_states.h"
#include "supervisor/sessions/sessions.h"
#include "supervisor/workers/workers.h"

namespace easel {

// The answer to a worker's request for a run whose lease it has lost.
Failure run_is_gone();

// It fails if the run cannot be read.
Result<RunContent> content_of(Store& store, const RunRecord& run);

// Leases queued runs to workers, stores what those report, and queues a run again if its worker
// dies. The store is the truth: all that is held here is the leases.
//
// A function that takes a Session is a part of a Committer's job, unless it says otherwise. The
// rest are for the event loop.
class Dispatcher {
 public:
  Dispatcher(EventLoop& loop, const ServerInfo& server, Sessions& sessions, Committer& committer,
             RunStates& states, Events& events, Workers& workers);

  // For a single server: runs from `first_serial` on are leased, and the others stay as they are. A
  // cluster's node is given its runs through lease().
  void dispatch_from(std::int64_t first_serial);
  void stop_dispatching() { is_stopping_ = true; }

  // Any thread may call these three.
  std::size_t room(Environment environment) const;
  bool has_leases() const;
  bool is_leased_here(const std::string& run_id) const { return leases_.find(run_id).has_value(); }
  // True if the run is leased here or on another node. Any session will do.
  bool is_leased(Session& session, const RunRecord& run) const;

  // The stored run, or nothing unless this node holds its newest lease.
  std::optional<RunRecord> find_unless_fenced_off(Session& session,
                                                  const std::string& run_id) const;
  // False for a run that may not start now.
  bool lease(Session& session, RunRecord& run);
  // For a node that is full. A workflow that has less than its share of the slots goes ahead all
  // the same, so that one long queue holds up no other. Without labels, a run's own does not
  // matter.
  using Labels = std::set<std::string>;
  void lease_shares(Session& session, Environment environment, const Labels& labels);
  // Ends the lease of a run whose node has gone, and queues the run again if it was running.
  void take_back(Session& session, RunRecord& run);

  // Called once the end of a lease is on disk. May be empty.
  std::function<void(const std::string& run_id)> on_lease_ended;
  // Tells the workers what other nodes have done to their runs.
  Task<Result<>> check_leases();
  // Notes that the run's script was the last to run in a worker that then crashed.
  void blame(const std::string& run_id);

  Task<Result<>> append_journal(AppendJournal request);

 private:
  using Counts = std::map<std::string, std::size_t>;  // of leases, by target

  std::optional<Timestamp> lease_queued(Session& session, std::int64_t first_serial);
  // False if one of them has to be looked at again.
  bool lease_all(Session& session, std::vector<RunRecord> runs, Counts& counts);
  bool lease_shares(Session& session, Environment environment, std::int64_t first_serial,
                    Counts& counts, const Labels& labels);
  Task<> execute(RunRecord run, Result<std::string> order);
  void end_lease(Session& session, const std::string& run_id, const Result<RunReport>& report,
                 bool tells_steps);
  RunReport report_of_loss(RunRecord& run, const Error& loss) const;

  EventLoop& loop_;
  const ServerInfo& server_;
  Sessions& sessions_;
  Committer& committer_;
  RunStates& states_;
  Events& events_;
  Workers& workers_;
  std::atomic<bool> is_stopping_ = false;
  Leases leases_;
  TaskGroup executing_;
};

}  // namespace easel
