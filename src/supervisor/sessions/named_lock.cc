#include "supervisor/sessions/named_lock.h"

namespace easel {

Task<Result<NamedLocks::Held>> NamedLocks::try_lock(std::string name) {
  // The guard is made first, so that the lock is released even if this task is cancelled while the
  // store grants it.
  Held held(this, [name](NamedLocks* locks) { locks->unlocking_.spawn(locks->unlock(name)); });
  const bool is_taken = CO_TRY(co_await sessions_.with_locks(
      [name](Session& session) { return session.store().database().try_lock(name); }));
  co_return is_taken ? held : nullptr;
}

Task<> NamedLocks::unlock(std::string name) {
  // It fails only if the connection is lost, which frees the lock too.
  std::ignore = co_await sessions_.with_locks(
      [name](Session& session) { session.store().database().unlock(name); });
}

}  // namespace easel
