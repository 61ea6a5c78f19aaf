#pragma once

#include "supervisor/runs/dispatcher.h"
#include "supervisor/runs/waits.h"

namespace easel {

// All that the supervisor does for durable runs, put together, and the answers to what runs ask of
// it. It lives on the event loop.
class RunService {
 public:
  // With `only_new_runs`, earlier runs stay as they are. That is for a command with no server.
  enum class Scope { everything, only_new_runs };

  // `session` is for the commits alone.
  RunService(EventLoop& loop, std::shared_ptr<Session> session, Sessions& sessions, Events& events,
             Workers& workers);

  // A cluster's node then gets its runs from the work queue, and runs the periodic tasks only while
  // it leads.
  Task<Result<>> start(Scope scope);
  // Gives up soon on a store that fails: those runs are recovered as after a crash.
  Task<> until_all_are_stored();

  Committer& committer() { return committer_; }
  RunStates& states() { return states_; }
  RunEvents& run_events() { return run_events_; }
  Dispatcher& dispatcher() { return dispatcher_; }
  // How many runs have ended since the server started.
  const RunCounts& ended() const { return ended_; }

  Task<Result<Encoded<CompiledSnapshot>>> read_snapshot(ReadSnapshot request);
  Task<Result<Encoded<RunContent>>> read_run(ReadRun request);
  Task<Result<GateState>> open_gate(OpenGate request);
  Task<Result<WaitState>> open_wait(OpenWait request);
  Task<Result<WaitState>> await_run(AwaitRun request);
  Task<Result<>> send_event(Environment environment, SendEvent request);
  Task<Result<StartedRun>> start_run(Environment environment, StartRun request);
  Task<Result<>> cancel_later_run(Environment environment, CancelLaterRun request);
  Task<Result<>> stop_runs(Environment environment, StopRuns request);
  // The durable run that asks, unless it has lost its lease or has ended. It takes any session.
  Result<RunRecord> find_caller(Session& session, const std::string& run_id) const;

 private:
  template <class Job>
  auto commit_for(const std::string& caller_id, Job job);

  EventLoop& loop_;
  Sessions& sessions_;
  Events& events_;
  RunCounts ended_;
  RunStates states_;
  RunEvents run_events_;
  Committer committer_;
  Dispatcher dispatcher_;
};

}  // namespace easel
