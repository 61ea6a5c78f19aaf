#pragma once

#include <list>

#include "base/net/waiting.h"
#include "supervisor/definitions/publisher.h"
#include "supervisor/workers/worker_process.h"

namespace easel {

// Keeps a number of like workers running. It replaces one that dies, stops its heartbeat or passes
// its memory limit.
class WorkerPool {
 public:
  struct Setup {
    WorkerSettings settings;
    std::size_t size = 1;
    // Held here, so that callers queue rather than fail while a worker is replaced.
    Descriptor listener;
    std::function<Publication()> everything;
    std::function<Task<Json>(std::string type, Json body)> on_message;
    // Gets the durable run whose script ran last in a worker that hung, swelled or crashed.
    std::function<void(const std::string& run_id)> on_crash;
  };

  struct Health {
    std::string name;
    std::size_t workers = 0;   // that are ready
    std::size_t restarts = 0;  // of workers that ended unasked
    std::size_t memory_bytes = 0;
  };

  WorkerPool(EventLoop& loop, Setup setup) : loop_(loop), setup_(std::move(setup)), timer_(loop) {}

  // Ends once the workers are ready. Without it, the first ask() starts them.
  Task<Result<>> start();
  // Ends once every worker has the publication.
  Task<> publish(Json publication);
  // A failure says why the worker ended.
  Task<Result<Json>> ask(std::string type, Json body);
  // Tells every worker, also one that is on its way out.
  void notify(std::string_view type, const Json& body);

  Health health() const;

  // Lets the workers finish what they have in flight, until the deadline.
  Task<> stop(Instant deadline);

 private:
  struct Member {
    std::unique_ptr<WorkerProcess> process;
    bool is_ready = false;
    bool has_ended = false;
    std::optional<Instant> leave_by;  // set once it has been told to drain
    std::string fate;                 // why it ended, or is being ended
  };
  using Worker = std::shared_ptr<Member>;

  void tend();
  void inspect(Member& worker, Instant now);
  void end(Member& worker, std::string reason);
  void bury(Member& worker);
  Result<> add_worker();
  Task<> greet(Worker worker);
  std::vector<Worker> active_workers() const;

  EventLoop& loop_;
  Setup setup_;
  Timer timer_;
  std::list<Worker> workers_;
  TaskGroup greetings_;
  Instant last_tended_;
  Instant next_start_;
  std::size_t restarts_ = 0;
  bool is_stopping_ = false;
};

}  // namespace easel
