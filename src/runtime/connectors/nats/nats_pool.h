#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/limits.h"
#include "base/net/helper_thread.h"
#include "runtime/connectors/nats/nats_client.h"
#include "runtime/connectors/pool.h"

namespace easel {

// Connections to NATS, each with a thread for its blocking calls. A job must own all that it uses.
class NatsPool {
 public:
  using Publish = std::function<Result<Json>(NatsClient&, const Message&, Instant deadline)>;

  NatsPool(EventLoop& loop, const Json& settings)
      : pool_(loop, limits::connections_per_pool_default,
              [&loop, settings] { return Connection::open(loop, settings); }) {}

  template <class T>
  Task<Result<T>> run(std::function<Result<T>(NatsClient&)> job) {
    const auto connection = CO_TRY(co_await pool_.acquire());
    co_return co_await connection->template run<T>(
        [job](NatsClient& client, HelperThread::Abandoned) { return job(client); });
  }

  // One after another, for as long as someone waits.
  Task<Result<Receipts>> publish(std::vector<Message> messages, Milliseconds timeout,
                                 Publish publish_one);

 private:
  class Connection {
   public:
    static Task<Result<std::unique_ptr<Connection>>> open(EventLoop& loop, Json settings);

    Connection(EventLoop& loop, Json settings)
        : thread_(loop), client_(std::make_shared<NatsClient>(std::move(settings))) {}
    ~Connection() {
      thread_.post([client = std::move(client_)] {});  // closing blocks too
    }

    template <class T>
    Task<Result<T>> run(std::function<Result<T>(NatsClient&, HelperThread::Abandoned)> job) {
      is_running_ = true;
      Result<T> result =
          co_await thread_.run<T>([client = client_, job](HelperThread::Abandoned abandoned) {
            return job(*client, abandoned);
          });
      is_running_ = false;
      co_return result;
    }

    bool is_clean() const { return !is_running_; }
    bool is_alive() const { return client_->is_connected(); }

   private:
    HelperThread thread_;
    std::shared_ptr<NatsClient> client_;
    bool is_running_ = false;
  };

  Pool<Connection> pool_;
};

}  // namespace easel
