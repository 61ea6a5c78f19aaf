#include "supervisor/runs/committer.h"

#include <algorithm>

#include "base/log.h"

namespace easel {

Task<Result<Json>> Committer::commit(Job job) {
  const std::shared_ptr<Pending> pending(new Pending{std::move(job), Event(loop_)});
  pending_.push_back(pending);
  poke();
  co_await pending->done;
  co_return std::move(pending->result);
}

Task<Result<Json>> Committer::insist(Job job) {
  while (true) {
    Result<Json> result = co_await commit(job);
    if (result || !is_failing_) co_return result;
    co_await sleep(loop_, limits::store_retry_delay);
  }
}

void Committer::set_doing_chores(bool does_them) {
  does_chores_ = does_them;
  poke();
}

void Committer::poke() {
  if (!std::exchange(is_due_, true)) timer_.after({}, [this] { cycle(); });
}

void Committer::cycle() {
  is_due_ = false;
  std::vector<std::shared_ptr<Pending>> batch;
  for (const auto& weak : std::exchange(pending_, {})) {
    if (auto pending = weak.lock()) batch.push_back(std::move(pending));
  }
  if (batch.empty() && !does_chores_) return;
  Timestamp next = wall_time() + limits::clock_check_interval;
  try {
    Transaction transaction = store_.begin();
    for (const auto& pending : batch) attempt(*pending);
    if (does_chores_) {
      for (const Chore& chore : chores_) next = std::min(next, chore().value_or(next));
    }
    transaction.commit();
    is_failing_ = false;
  } catch (const std::exception& fault) {
    if (!std::exchange(is_failing_, true)) log::error("Runs are held up. {}", fault.what());
    for (const auto& pending : batch)
      pending->result = fail(ErrorCode::unavailable, "{}", fault.what());
    afterwards_.clear();
    is_due_ = false;
    next = wall_time() + limits::store_retry_delay;
  }
  // The clock may have been put back during the commit.
  const Milliseconds wait =
      std::min<Milliseconds>(next - wall_time(), limits::clock_check_interval);
  if (!is_due_) timer_.after(wait, [this] { cycle(); });
  for (const Callback& callback : std::exchange(afterwards_, {})) callback();
  for (const auto& pending : batch) pending->done.set();
}

void Committer::attempt(Pending& pending) {
  const std::size_t earlier = afterwards_.size();
  Transaction transaction = store_.begin();
  try {
    pending.result = pending.job();
  } catch (const StoreFault&) {
    throw;
  } catch (const std::exception& error) {
    pending.result = fail("{}", error.what());
  }
  if (pending.result) return transaction.commit();
  afterwards_.resize(earlier);
}

}  // namespace easel
