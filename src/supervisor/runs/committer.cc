#include "supervisor/runs/committer.h"

#include "base/limits.h"
#include "base/log.h"

namespace easel {

struct Committer::Pending {
  SessionJob job;
  Event done;
  Result<> result;
  bool has_store_failed = false;
};

Committer::Committer(EventLoop& loop, std::shared_ptr<Session> session)
    : commit([this](SessionJob job) { return submit(std::move(job), false); }),
      commit_with_retries([this](SessionJob job) { return submit(std::move(job), true); }),
      loop_(loop),
      timer_(loop),
      thread_(loop, std::move(session)) {}

void Committer::enable_periodic_tasks(bool is_enabled) {
  runs_periodic_tasks_ = is_enabled;
  wake();
}

void Committer::wake() {
  if (is_due_) return;
  is_due_ = true;
  if (!is_committing_) commit_after({});
}

Task<Result<>> Committer::submit(SessionJob job, bool retries) {
  while (true) {
    const std::shared_ptr<Pending> pending(new Pending{std::move(job), Event(loop_)});
    pending_.push_back(pending);
    wake();
    co_await pending->done;
    if (!retries || !pending->has_store_failed) co_return std::move(pending->result);
    job = std::move(pending->job);
    co_await sleep(loop_, limits::store_retry_delay);
  }
}

Task<> Committer::commit_pending() {
  is_due_ = false;
  Batch batch;
  for (const auto& weak : std::exchange(pending_, {})) {
    if (auto pending = weak.lock()) batch.push_back(std::move(pending));
  }
  if (batch.empty() && !runs_periodic_tasks_) co_return;

  is_committing_ = true;
  const JobRunner on_thread(std::bind_front(&SessionPool::run, &thread_));
  const Result<Timestamp> next = co_await on_thread(
      [batch, tasks = runs_periodic_tasks_ ? periodic_tasks_ : std::vector<PeriodicTask>()](
          Session& session) { return run_batch(session, batch, tasks); });
  is_committing_ = false;

  const bool was_failing = std::exchange(is_failing_, !next);
  if (!next && !was_failing) log::error("Runs are held up. {}", next.error().message);
  for (const auto& pending : batch) {
    pending->has_store_failed = !next;
    if (!next) pending->result = fail(ErrorCode::unavailable, "{}", next.error().message);
    pending->done.set();
  }
  // The clock may have been put back during the commit.
  const Milliseconds wait =
      next ? std::min<Milliseconds>(*next - wall_time(), limits::clock_check_interval)
           : limits::store_retry_delay;
  commit_after(is_due_ ? Milliseconds() : wait);
}

// Gives the time at which the periodic tasks have more to do.
Result<Timestamp> Committer::run_batch(Session& session, const Batch& batch,
                                       const std::vector<PeriodicTask>& tasks) {
  Database& database = session.store().database();
  Timestamp next = wall_time() + limits::clock_check_interval;
  TRY(database.transact(Intent::writing, [&] {
    for (const auto& pending : batch)
      pending->result = database.transact(Intent::writing, [&] { return pending->job(session); });
    for (const PeriodicTask& task : tasks) next = std::min(next, task(session).value_or(next));
    return Result<>();
  }));
  return next;
}

void Committer::commit_after(Clock::duration wait) {
  timer_.after(wait, [this] { committing_.spawn(commit_pending()); });
}

}  // namespace easel
