#include "supervisor/jobs.h"

#include "base/log.h"

namespace easel {

Result<> Jobs::check_room() const {
  if (waiters_.size() < limits::jobs_max) return {};
  return fail(ErrorCode::unavailable,
              "{} test runs are under way already (jobs_max). Try again soon.", limits::jobs_max);
}

void Jobs::start(std::string id, Task<> work) {
  waiters_.try_emplace(id);
  tasks_.spawn(carry_out(std::move(id), std::move(work)));
}

Task<> Jobs::carry_out(std::string id, Task<> work) {
  try {
    co_await work;
  } catch (const std::exception& error) {
    log::error("The job {} failed: {}", id, error.what());
  }
  for (const auto& ended : waiters_.at(id)) ended->set();
  waiters_.erase(id);
}

Task<> Jobs::wait_for(std::string id, Clock::duration patience) {
  if (!is_running(id)) co_return;
  const auto ended = waiters_.at(id).emplace_back(std::make_shared<Event>(loop_));
  co_await wait_until(loop_, *ended, Clock::now() + patience);
}

}  // namespace easel
