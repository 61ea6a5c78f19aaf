#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/net/waiting.h"
#include "supervisor/sessions/job_runner.h"
#include "supervisor/sessions/session.h"

namespace easel {

// Threads that each have a Session, and take jobs in the order that they came. A thread starts only
// when a job finds all the others busy. The pool itself is used on the event loop.
class SessionPool {
 public:
  using OpenSession = std::function<std::shared_ptr<Session>()>;

  // The first thread uses `first`. Each further one calls `open_another`.
  SessionPool(EventLoop& loop, std::shared_ptr<Session> first, std::size_t threads_max = 1,
              OpenSession open_another = nullptr)
      : loop_(loop),
        first_(std::move(first)),
        threads_max_(threads_max),
        open_another_(std::move(open_another)) {}
  SessionPool(const SessionPool&) = delete;
  SessionPool& operator=(const SessionPool&) = delete;
  ~SessionPool() { stop(); }

  // A fault of the store fails it as catch_faults() says. A job whose coroutine is cancelled before
  // its turn is dropped.
  Task<Result<>> run(SessionJob job);
  // Waits for the jobs that have begun, and drops the rest. Call it before destroying anything that
  // jobs use.
  void stop();

 private:
  struct Queued;

  void work(std::shared_ptr<Session> session);
  std::shared_ptr<Session> open_unless_stopping();
  std::shared_ptr<Queued> wait_for_job();

  EventLoop& loop_;
  std::shared_ptr<Session> first_;
  std::size_t threads_max_;
  OpenSession open_another_;
  std::vector<std::thread> threads_;
  // The loop may outlive this pool, and still hold what its threads have posted.
  std::shared_ptr<bool> is_running_ = std::make_shared<bool>(true);

  std::mutex mutex_;  // for the members below
  std::condition_variable has_work_;
  std::deque<std::weak_ptr<Queued>> queue_;
  std::size_t busy_threads_ = 0;
  bool is_stopping_ = false;
};

}  // namespace easel
