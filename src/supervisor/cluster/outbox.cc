#include "supervisor/cluster/outbox.h"

#include "base/log.h"

namespace easel {

Outbox::Outbox(EventLoop& loop, Sessions& sessions, Committer& committer, WorkQueue& queue)
    : loop_(loop), sessions_(sessions), committer_(committer), queue_(queue) {
  watching_.spawn(watch());
}

Task<> Outbox::watch() {
  for (bool is_failing = false;;) {
    Result<> done = co_await check_for_losses();
    if (done) done = co_await publish_the_rest();
    if (!done && !is_failing)
      log::warn("The work queue cannot be checked now. {}", done.error().message);
    is_failing = !done;
    co_await sleep(loop_, limits::queue_check_interval);
  }
}

// A message is removed only after its run has moved on, and only the Outbox marks runs as
// published. So if the stream is counted first, it holds at least as many messages as there are
// marked runs, unless it has lost some. Each lane is counted by itself, since a lane that no node
// reads keeps even the messages of cancelled runs.
Task<Result<>> Outbox::check_for_losses() {
  WorkQueue::State state = CO_TRY(co_await queue_.prepare(std::vector<Lane>()));
  bool has_losses = !stamp_.empty() && stamp_ != state.stamp;
  const RunCounts published = CO_TRY(co_await sessions_.read(
      [](Session& session) { return session.store().runs.count_published(); }));
  for (const auto& [place, count] : published)
    has_losses = has_losses || state.messages[Lane{place.first, place.second}.name()] < count;
  if (has_losses) {
    log::warn("NATS has lost messages, so the work queue is rebuilt from the store.");
    CO_TRY(co_await committer_.commit(
        [](Session& session) { session.store().runs.mark_all_unpublished(); }));
  }
  stamp_ = state.stamp;
  co_return Result<>();
}

Task<Result<>> Outbox::publish_the_rest() {
  std::vector<RunRecord> runs;
  do {
    runs = CO_TRY(co_await sessions_.read([](Session& session) {
      return session.store().runs.unpublished(limits::rows_per_commit_max);
    }));
    if (runs.empty()) break;
    CO_TRY(co_await queue_.publish_confirmed(runs));
    CO_TRY(co_await committer_.commit([runs](Session& session) {
      for (const RunRecord& run : runs) session.store().runs.mark_published(run);
    }));
  } while (runs.size() == limits::rows_per_commit_max);
  co_return Result<>();
}

}  // namespace easel
