#include "supervisor/sessions/release_lock.h"

#include "base/limits.h"

namespace easel {
namespace {

constexpr const char* lock_name = "release";
constexpr Milliseconds look_interval{20};

}  // namespace

void ReleaseTurn::Unlock::operator()(Database* database) const { database->unlock(lock_name); }

Task<Result<ReleaseTurn::Permit>> ReleaseTurn::acquire() {
  Permit permit{co_await here_.acquire()};
  const Instant deadline = Clock::now() + limits::migration_wait_max;
  while (!database_.try_lock(lock_name)) {
    if (Clock::now() > deadline) {
      co_return fail(ErrorCode::unavailable,
                     "Another node is still migrating or promoting (migration_wait_max).");
    }
    co_await sleep(loop_, look_interval);
  }
  permit.everywhere.reset(&database_);
  co_return permit;
}

bool ReleaseTurn::is_taken() const {
  return here_.is_taken() || database_.is_locked_elsewhere(lock_name);
}

}  // namespace easel
