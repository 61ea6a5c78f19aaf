#pragma once

#include <functional>
#include <vector>

#include "base/net/waiting.h"
#include "base/result.h"

namespace easel {

// Up to a number of connections, each lent to one user at a time. A Connection has two tests:
// is_clean() when it comes back, and is_alive() before it goes out again. One that fails is closed,
// which is also how a cancelled query and an abandoned transaction end. One that keeps state for
// its user has reset() as well, which is called when it comes back.
template <class Connection>
class Pool {
 public:
  using Connect = std::function<Task<Result<std::unique_ptr<Connection>>>()>;

  class Lease {
   public:
    Lease(Pool& pool, Semaphore::Permit permit, std::unique_ptr<Connection> connection)
        : pool_(pool), permit_(std::move(permit)), connection_(std::move(connection)) {}
    Lease(Lease&&) noexcept = default;
    ~Lease() {
      if (!connection_ || !connection_->is_clean()) return;
      if constexpr (requires { connection_->reset(); }) connection_->reset();
      pool_.idle_.push_back(std::move(connection_));
    }
    Connection* operator->() const { return connection_.get(); }

   private:
    Pool& pool_;
    Semaphore::Permit permit_;
    std::unique_ptr<Connection> connection_;
  };

  Pool(EventLoop& loop, std::size_t size, Connect connect)
      : permits_(loop, size), connect_(std::move(connect)) {}

  Task<Result<Lease>> acquire() {
    Semaphore::Permit permit = co_await permits_.acquire();
    while (!idle_.empty()) {
      std::unique_ptr<Connection> connection = std::move(idle_.back());
      idle_.pop_back();
      if (connection->is_alive()) co_return Lease(*this, std::move(permit), std::move(connection));
    }
    std::unique_ptr<Connection> connection = CO_TRY(co_await connect_());
    co_return Lease(*this, std::move(permit), std::move(connection));
  }

 private:
  Semaphore permits_;
  Connect connect_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace easel
