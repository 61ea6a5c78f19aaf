#include "supervisor/sessions/jobs.h"

#include "base/log.h"

namespace easel {
namespace {

std::string lock_of(const std::string& id) { return "job " + id; }

}  // namespace

bool Jobs::is_running(const std::string& id) const {
  return waiters_.contains(id) || database_.is_locked_elsewhere(lock_of(id));
}

Result<> Jobs::check_room() const {
  if (waiters_.size() < limits::jobs_max) return {};
  return fail(ErrorCode::unavailable,
              "{} test runs are under way already (jobs_max). Try again soon.", limits::jobs_max);
}

void Jobs::start(std::string id, Task<> work) {
  database_.try_lock(lock_of(id));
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
  database_.unlock(lock_of(id));
}

Task<> Jobs::wait_for(std::string id, Clock::duration patience) {
  if (!waiters_.contains(id)) co_return;
  const auto ended = waiters_.at(id).emplace_back(std::make_shared<Event>(loop_));
  co_await wait_until(loop_, *ended, Clock::now() + patience);
}

}  // namespace easel
