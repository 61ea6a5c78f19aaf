#include "supervisor/cluster/outbox.h"

#include "base/log.h"

namespace easel {

Outbox::Outbox(EventLoop& loop, Store& store, Committer& committer, WorkQueue& queue)
    : loop_(loop), store_(store), committer_(committer), queue_(queue) {
  watching_.spawn(watch());
}

Task<> Outbox::watch() {
  for (bool is_failing = false;;) {
    Result<> done;
    try {
      done = co_await check_for_losses();
      if (done) done = co_await offer_the_rest();
    } catch (const StoreFault& fault) {
      done = fail("{}", fault.what());
    }
    if (!std::exchange(is_failing, !done) && !done)
      log::warn("The work queue cannot be checked now. {}", done.error().message);
    co_await sleep(loop_, limits::queue_check_interval);
  }
}

// A message goes only after its run has moved on, and only this marks runs as offered. So a stream
// that is counted first holds at least as many as are marked. Each lane is counted by itself: one
// that no node reads keeps even the messages of cancelled runs.
Task<Result<>> Outbox::check_for_losses() {
  WorkQueue::State state = CO_TRY(co_await queue_.prepare(std::vector<Lane>()));
  bool has_losses = !stamp_.empty() && stamp_ != state.stamp;
  for (const auto& [place, count] : store_.runs.count_offered())
    has_losses = has_losses || state.messages[Lane{place.first, place.second}.name()] < count;
  if (has_losses) {
    log::warn("NATS has lost messages, so the work queue is rebuilt from the store.");
    CO_TRY(co_await committer_.commit([this] {
      store_.runs.forget_offers();
      return Result<Json>();
    }));
  }
  stamp_ = state.stamp;
  co_return Result<>();
}

Task<Result<>> Outbox::offer_the_rest() {
  std::vector<RunRecord> runs;
  do {
    runs = store_.runs.unoffered(limits::rows_per_commit_max);
    if (runs.empty()) break;
    CO_TRY(co_await queue_.offer_surely(runs));
    CO_TRY(co_await committer_.commit([&] {
      for (const RunRecord& run : runs) store_.runs.mark_offered(run);
      return Result<Json>();
    }));
  } while (runs.size() == limits::rows_per_commit_max);
  co_return Result<>();
}

}  // namespace easel
