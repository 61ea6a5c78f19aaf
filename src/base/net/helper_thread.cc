#include "base/net/helper_thread.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace easel {
namespace {

struct SetOnExit {
  ~SetOnExit() { flag = true; }

  std::atomic<bool>& flag;
};

}  // namespace

struct HelperThread::Shared {
  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      wake.wait(lock, [this] { return !jobs.empty() || is_orphaned; });
      if (jobs.empty()) return;
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      std::exchange(job, nullptr)();  // what it owns is destroyed outside the lock too
      lock.lock();
    }
  }

  std::mutex mutex;
  std::condition_variable wake;
  std::deque<std::function<void()>> jobs;
  bool is_started = false;
  bool is_orphaned = false;
};

HelperThread::HelperThread(EventLoop& loop) : loop_(loop), shared_(std::make_shared<Shared>()) {}

HelperThread::~HelperThread() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->is_orphaned = true;
  shared_->wake.notify_one();
}

void HelperThread::post(std::function<void()> job) {
  if (!shared_->is_started) std::thread([shared = shared_] { shared->work(); }).detach();
  shared_->is_started = true;
  {
    const std::scoped_lock lock(shared_->mutex);
    shared_->jobs.push_back(std::move(job));
  }
  shared_->wake.notify_one();
}

Task<> HelperThread::run_job(std::function<void(Abandoned)> job) {
  Event ended(loop_);
  const auto abandoned = std::make_shared<std::atomic<bool>>(false);
  const SetOnExit on_leaving{*abandoned};
  post([&loop = loop_, &ended, &shared = *shared_, abandoned, job = std::move(job)] {
    if (!*abandoned) job(*abandoned);
    // The loop outlives the HelperThread object but perhaps not the thread, so an orphaned thread
    // must not post to it.
    const std::scoped_lock lock(shared.mutex);
    if (shared.is_orphaned) return;
    loop.post([&ended, abandoned] {
      if (!*abandoned) ended.set();
    });
  });
  co_await ended;
}

}  // namespace easel
