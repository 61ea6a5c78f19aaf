#pragma once

#include <deque>
#include <list>

#include "base/net/waiting.h"
#include "protocol/lifecycle.h"
#include "supervisor/workers/worker_process.h"
#include "supervisor/workers/workers.h"

namespace easel {

// Keeps a number of equal workers running. It replaces one that dies, stops its heartbeat or passes
// its memory limit.
class WorkerPool {
 public:
  struct Setup {
    WorkerSettings settings;
    std::size_t size = 1;
    std::size_t size_max = 1;  // to which it grows while each worker has a run
    // The pool keeps the socket open, so that callers queue rather than fail while a worker is
    // replaced.
    Descriptor listener;
    std::function<Publication()> everything;
    std::function<Task<std::string>(std::string message)> on_message;
    // Gets the durable run whose script ran last in a worker that hung, grew too large or crashed.
    std::function<void(const std::string& run_id)> on_crash;
  };

  WorkerPool(EventLoop& loop, Setup setup) : loop_(loop), setup_(std::move(setup)), timer_(loop) {}

  // Ends once the workers are ready. Without it, the first ask() starts them.
  Task<Result<>> start();
  // Ends once every worker has the publication.
  Task<> publish(std::string publication);
  // A failure says why the worker ended.
  Task<Result<std::string>> ask(std::string message);
  // The same for a run, which any worker can take.
  Task<Result<std::string>> carry_out(std::string run_id, std::string order);
  // Tells every worker, also one that is on its way out.
  void notify(const std::string& message);

  PoolHealth health() const;

  // Lets the workers finish what they have in flight, until the deadline.
  Task<> stop(Instant deadline);

 private:
  struct Member {
    std::unique_ptr<WorkerProcess> process;
    bool is_ready = false;
    bool has_ended = false;
    std::optional<Instant> leave_by;  // set once it has been told to drain
    std::string end_reason;           // why it ended, or is being ended
    std::size_t runs = 0;
    std::deque<std::string> last_runs;  // those that wait may still be in its memory
  };
  using Worker = std::shared_ptr<Member>;

  Task<Result<std::string>> ask(Worker worker, std::string message);
  Result<Worker> choose_for(const std::string& run_id);
  void supervise();
  void inspect(Member& worker, Instant now);
  void end(Member& worker, std::string reason);
  void reap(Member& worker);
  Result<> add_worker();
  Task<> send_start(Worker worker);
  std::vector<Worker> active_workers() const;

  EventLoop& loop_;
  Setup setup_;
  Timer timer_;
  std::list<Worker> workers_;
  TaskGroup starting_;
  Instant last_supervised_;
  Instant next_start_;
  std::size_t restarts_ = 0;
  bool is_stopping_ = false;
};

}  // namespace easel
