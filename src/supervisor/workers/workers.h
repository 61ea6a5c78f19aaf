#pragma once

#include <vector>

#include "base/environment.h"
#include "protocol/to_worker.h"

namespace easel {

struct PoolHealth {
  std::string name;
  std::size_t workers = 0;   // that are ready
  std::size_t restarts = 0;  // of workers that ended unasked
  std::size_t memory_bytes = 0;
};

// All that the rest of the supervisor knows of the workers. A test can stand in for them.
class Workers {
 public:
  // The background worker carries runs, queues and, in development, everything. `any` spares
  // starting it where the environment has other workers.
  enum class Which { background, any };

  virtual ~Workers() = default;

  template <class Message>
  Task<Result<typename Message::Reply>> ask(Environment environment, const Message& message) {
    return await_reply<typename Message::Reply>(
        call(environment, Which::background, ToWorker::encode(message)));
  }

  // It is dropped unless the background worker runs.
  template <class Message>
  void notify(Environment environment, const Message& message) {
    send(environment, ToWorker::encode(message));
  }

  // Gives the encoded reply. A failure says why the worker ended.
  virtual Task<Result<std::string>> call(Environment environment, Which which,
                                         std::string message) = 0;
  // The same for a run's order, which goes to the background worker that has the least to do.
  virtual Task<Result<std::string>> carry_out(Environment environment, std::string /*run_id*/,
                                              std::string order) {
    return call(environment, Which::background, std::move(order));
  }
  virtual void send(Environment environment, const std::string& message) = 0;
  // Of each pool that has started.
  virtual std::vector<PoolHealth> health() const = 0;
};

}  // namespace easel
