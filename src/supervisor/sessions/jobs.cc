#include "supervisor/sessions/jobs.h"

#include "base/log.h"

namespace easel {
namespace {

std::string lock_of(const std::string& id) { return "job " + id; }

}  // namespace

Task<Result<NamedLocks::Held>> BackgroundJobs::reserve(std::string id) {
  if (tasks_.size() >= limits::jobs_max) {
    co_return fail(ErrorCode::unavailable,
                   "{} test runs are under way already (jobs_max). Try again soon.",
                   limits::jobs_max);
  }
  co_return co_await locks_.try_lock(lock_of(id));
}

Task<> BackgroundJobs::start(NamedLocks::Held reservation, Task<> work, Clock::duration patience) {
  const auto ended = std::make_shared<Event>(loop_);
  tasks_.spawn(run(std::move(reservation), std::move(work), ended));
  co_await wait_until(loop_, *ended, Clock::now() + patience);
}

bool BackgroundJobs::is_running(Store& store, const std::string& id) {
  return store.database().is_locked(lock_of(id));
}

Result<bool> BackgroundJobs::was_interrupted(Session& session, const std::string& id) {
  if (is_running(session.store(), id)) return false;
  TRY(session.need_edit_lock());
  return true;
}

Task<> BackgroundJobs::run(NamedLocks::Held /*reservation*/, Task<> work,
                           std::shared_ptr<Event> ended) {
  try {
    co_await work;
  } catch (const std::exception& error) {
    log::error("A test run failed: {}", error.what());
  }
  ended->set();
}

}  // namespace easel
