#pragma once

#include <string>

#include "base/task_group.h"
#include "supervisor/sessions/sessions.h"

namespace easel {

// Locks that every node of a cluster sees, and that end with their process.
class NamedLocks {
 public:
  // Gives the lock up when it is destroyed.
  using Held = std::shared_ptr<void>;

  explicit NamedLocks(Sessions& sessions) : sessions_(sessions) {}

  // Null if another process holds the lock. It does not exclude a second holder in this process.
  Task<Result<Held>> try_lock(std::string name);

 private:
  Task<> unlock(std::string name);

  Sessions& sessions_;
  TaskGroup unlocking_;
};

}  // namespace easel
