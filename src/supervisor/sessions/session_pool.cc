#include "supervisor/sessions/session_pool.h"

namespace easel {

struct SessionPool::Queued {
  SessionJob job;
  Event ended;
  Result<> result;
  std::vector<Callback> callbacks;
};

Task<Result<>> SessionPool::run(SessionJob job) {
  const std::shared_ptr<Queued> queued(new Queued{std::move(job), Event(loop_)});
  bool needs_a_thread = false;
  {
    const std::scoped_lock lock(mutex_);
    if (is_stopping_) co_return fail(ErrorCode::unavailable, "The server is shutting down.");
    queue_.push_back(queued);
    needs_a_thread = queue_.size() + busy_threads_ > threads_.size();
  }
  if (needs_a_thread && threads_.size() < threads_max_)
    threads_.emplace_back(&SessionPool::work, this, threads_.empty() ? first_ : nullptr);
  has_work_.notify_one();
  co_await queued->ended;
  co_return std::move(queued->result);
}

void SessionPool::stop() {
  *is_running_ = false;
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

// Retries, since the process may be out of descriptors, or PostgreSQL out of connections. The other
// threads take the jobs meanwhile.
std::shared_ptr<Session> SessionPool::open_unless_stopping() {
  while (true) {
    const auto opened =
        guarded([this] { return Result<std::shared_ptr<Session>>(open_another_()); });
    if (opened) return *opened;
    std::this_thread::sleep_for(limits::store_reconnect_delay);
    if (const std::scoped_lock lock(mutex_); is_stopping_) return nullptr;
  }
}

void SessionPool::work(std::shared_ptr<Session> session) {
  if (!session) session = open_unless_stopping();

  while (std::shared_ptr<Queued> queued = wait_for_job()) {
    queued->result = catch_faults([&] {
      // The job is destroyed here too, since what it holds may be large.
      return std::exchange(queued->job, nullptr)(*session);
    });
    queued->callbacks = session->end_job();
    {
      // The thread counts as free before the loop hears of the result, so that the next job does
      // not start another thread.
      const std::scoped_lock lock(mutex_);
      --busy_threads_;
    }
    loop_.post([is_running = is_running_, queued = std::move(queued)] {
      if (!*is_running) return;
      for (const Callback& callback : queued->callbacks) callback();
      queued->ended.set();
    });
  }
}

// Null once the pool stops.
std::shared_ptr<SessionPool::Queued> SessionPool::wait_for_job() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [this] { return is_stopping_ || !queue_.empty(); });
    if (is_stopping_) return nullptr;
    std::shared_ptr<Queued> queued = queue_.front().lock();
    queue_.pop_front();
    if (!queued) continue;
    ++busy_threads_;
    return queued;
  }
}

}  // namespace easel
