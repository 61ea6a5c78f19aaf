#pragma once

#include <vector>

#include "supervisor/sessions/session_pool.h"

namespace easel {

// Group commit, on a thread and a connection of its own. The jobs that arrive while one commit is
// under way share the next transaction, and so one wait for the disk. Everything that changes a run
// goes through here.
//
// The next commit begins only after the event loop has called the last one's `afterwards`
// callbacks, so a job sees what those have done.
class Committer {
 public:
  // Runs in each transaction, after the jobs, and returns the time at which it has more to do.
  using PeriodicTask = std::function<std::optional<Timestamp>(Session&)>;

  Committer(EventLoop& loop, std::shared_ptr<Session> session);

  // Ends once the job's writes are on disk. A failure undoes only that job, and a fault of the
  // store fails it as `unavailable`.
  const JobRunner commit;
  // The same, but it tries again for as long as the store fails. A commit that seemed to fail may
  // have happened, so the job must be safe to repeat.
  const JobRunner commit_with_retries;

  void add_periodic_task(PeriodicTask task) { periodic_tasks_.push_back(std::move(task)); }
  // In a cluster, one node runs them for all.
  void enable_periodic_tasks(bool is_enabled);
  // Schedules a commit, so that the periodic tasks run soon.
  void wake();
  // As SessionPool::stop().
  void stop() { thread_.stop(); }

 private:
  struct Pending;
  using Batch = std::vector<std::shared_ptr<Pending>>;

  Task<Result<>> submit(SessionJob job, bool retries);
  Task<> commit_pending();
  static Result<Timestamp> run_batch(Session& session, const Batch& batch,
                                     const std::vector<PeriodicTask>& tasks);
  void commit_after(Clock::duration wait);

  EventLoop& loop_;
  Timer timer_;
  bool is_due_ = false;
  bool is_committing_ = false;
  bool is_failing_ = false;
  bool runs_periodic_tasks_ = true;
  std::vector<std::weak_ptr<Pending>> pending_;
  std::vector<PeriodicTask> periodic_tasks_;
  SessionPool thread_;
  TaskGroup committing_;
};

}  // namespace easel
