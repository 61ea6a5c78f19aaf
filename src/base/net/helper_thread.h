#pragma once

#include <atomic>
#include <functional>

#include "base/net/waiting.h"
#include "base/result.h"

namespace easel {

// A thread for calls that block, so that the event loop does not. It runs one job after another,
// and starts with the first. Destroying this never waits: the thread ends after its present job. So
// a job must own all that it touches.
class HelperThread {
 public:
  // Becomes true once nobody waits for the job's result any more.
  using Abandoned = const std::atomic<bool>&;

  explicit HelperThread(EventLoop& loop);
  HelperThread(const HelperThread&) = delete;
  HelperThread& operator=(const HelperThread&) = delete;
  ~HelperThread();

  template <class T>
  Task<Result<T>> run(std::function<Result<T>(Abandoned)> job) {
    const auto result = std::make_shared<Result<T>>(fail("The job did not run"));
    co_await run_job([result, job = std::move(job)](Abandoned abandoned) {
      try {
        *result = job(abandoned);
      } catch (const std::exception& error) {
        *result = fail("{}", error.what());
      }
    });
    co_return std::move(*result);
  }

  // For a job that nobody waits for. It runs even if this is destroyed first.
  void post(std::function<void()> job);

 private:
  struct Shared;
  Task<> run_job(std::function<void(Abandoned)> job);

  EventLoop& loop_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace easel
