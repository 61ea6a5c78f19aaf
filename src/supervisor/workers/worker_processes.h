#pragma once

#include "supervisor/definitions/publication.h"
#include "supervisor/sessions/publisher.h"
#include "supervisor/workers/worker_pool.h"
#include "supervisor/workers/workers.h"

namespace easel {

// The workers as child processes: production's for routes, and background workers for each
// environment, which start as they are needed. It keeps them all up to date with the store.
class WorkerProcesses : public Workers {
 public:
  struct Handlers {
    std::function<Task<std::string>(Environment environment, std::string message)> on_message;
    // Gets the durable run whose script ran last in a worker that went down.
    std::function<void(const std::string& run_id)> on_crash;
  };

  WorkerProcesses(EventLoop& loop, const Config& config, Sessions& sessions, Publisher& publisher,
                  Handlers handlers);

  // Ends once production's workers serve routes from the listener.
  Task<Result<>> serve_routes(Descriptor listener);
  // Lets the work in flight finish.
  Task<> stop(Environment environment, Instant deadline);

  Task<Result<std::string>> call(Environment environment, Which which,
                                 std::string message) override;
  Task<Result<std::string>> carry_out(Environment environment, std::string run_id,
                                      std::string order) override;
  void send(Environment environment, const std::string& message) override;
  std::vector<PoolHealth> health() const override;

 private:
  // One environment's workers, and what they run.
  struct Stage {
    Stage(EventLoop& loop, Environment its_environment)
        : environment(its_environment), refreshing(loop, 1) {}

    bool has_workers() const { return routes || background; }

    Environment environment;
    Semaphore refreshing;
    std::int64_t definition_changes = 0;
    std::shared_ptr<const ItemSerials> serials = std::make_shared<ItemSerials>();
    Publication everything;
    std::optional<WorkerPool> routes;
    std::optional<WorkerPool> background;
    bool is_stopping = false;
  };

  Stage& stage_of(Environment environment) {
    return environment == Environment::production ? production_ : development_;
  }
  Task<Result<>> refresh(Stage& stage);
  Task<Result<Publication>> read_changes(Stage& stage);
  Task<Result<>> start_background(Stage& stage);
  std::size_t production_size() const;
  WorkerPool::Setup setup_for(Stage& stage, std::string name);

  EventLoop& loop_;
  const Config& config_;
  Sessions& sessions_;
  Handlers handlers_;
  Stage production_{loop_, Environment::production};
  Stage development_{loop_, Environment::development};
};

}  // namespace easel
