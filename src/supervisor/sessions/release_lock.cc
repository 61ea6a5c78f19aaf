#include "supervisor/sessions/release_lock.h"

namespace easel {
namespace {

constexpr const char* lock_name = "release";
constexpr Milliseconds poll_interval{20};

}  // namespace

Task<Result<ReleaseLock::Permit>> ReleaseLock::acquire() {
  Permit permit{co_await here_.acquire()};
  const Instant deadline = Clock::now() + limits::migration_wait_max;
  while (true) {
    permit.everywhere = CO_TRY(co_await locks_.try_lock(lock_name));
    if (permit.everywhere) co_return permit;
    if (Clock::now() > deadline) {
      co_return fail(ErrorCode::unavailable,
                     "Another node is still migrating or promoting (migration_wait_max).");
    }
    co_await sleep(loop_, poll_interval);
  }
}

bool ReleaseLock::is_taken(Store& store) { return store.database().is_locked(lock_name); }

}  // namespace easel
