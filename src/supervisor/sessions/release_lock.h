#pragma once

#include "supervisor/sessions/named_lock.h"

namespace easel {

// Held by whatever migrates a database or depends on its migrations: one at a time, on all nodes.
class ReleaseLock {
 public:
  struct Permit {
    Semaphore::Permit here;
    NamedLocks::Held everywhere;
  };

  ReleaseLock(EventLoop& loop, NamedLocks& locks) : loop_(loop), locks_(locks), here_(loop, 1) {}

  Task<Result<Permit>> acquire();
  static bool is_taken(Store& store);

 private:
  EventLoop& loop_;
  NamedLocks& locks_;
  Semaphore here_;
};

}  // namespace easel
