#pragma once

#include <memory>

#include "base/net/waiting.h"
#include "supervisor/store/database.h"

namespace easel {

// Held by whatever migrates a database or depends on its migrations: one at a time, on all nodes.
class ReleaseTurn {
 public:
  struct Unlock {
    void operator()(Database* database) const;
  };
  struct Permit {
    Semaphore::Permit here;
    std::unique_ptr<Database, Unlock> everywhere;
  };

  ReleaseTurn(EventLoop& loop, Database& database)
      : loop_(loop), database_(database), here_(loop, 1) {}

  Task<Result<Permit>> acquire();
  bool is_taken() const;

 private:
  EventLoop& loop_;
  Database& database_;
  Semaphore here_;
};

}  // namespace easel
