#include "supervisor/workers/worker_pool.h"

#include <csignal>

#include "base/process.h"

namespace easel {
namespace {

Task<> ask_in_time(Channel& channel, std::string message, EventLoop& loop) {
  // A failure can be ignored: the worker that replaces a dead one starts with the whole
  // publication.
  co_await with_deadline(loop, Clock::now() + limits::publish_wait_max,
                         channel.ask(std::move(message)));
}

std::string last_script(const Heartbeat& heartbeat) {
  const std::string activity = heartbeat.activity();
  return activity.empty() ? "" : fmt::format(" Its last script was in {}.", activity);
}

}  // namespace

Task<Result<>> WorkerPool::start() {
  while (workers_.size() < setup_.size) CO_TRY(add_worker());
  const std::vector<Worker> first = active_workers();
  supervise();
  co_await until_empty(loop_, starting_);
  for (const Worker& worker : first) {
    if (!worker->is_ready) co_return fail("A worker did not start: it {}", worker->end_reason);
  }
  co_return Result<>();
}

Task<> WorkerPool::publish(std::string publication) {
  const std::vector<Worker> told = active_workers();
  Parallel telling(loop_);
  for (const Worker& worker : told)
    telling.spawn(ask_in_time(worker->process->channel(), publication, loop_));
  co_await telling.until_all_end();
}

Task<Result<std::string>> WorkerPool::ask(std::string message) {
  if (is_stopping_) co_return fail(ErrorCode::unavailable, "The server is shutting down.");
  if (active_workers().empty()) CO_TRY(add_worker());
  co_return co_await ask(active_workers().front(), std::move(message));
}

Task<Result<std::string>> WorkerPool::carry_out(std::string run_id, std::string order) {
  if (is_stopping_) co_return fail(ErrorCode::unavailable, "The server is shutting down.");
  const Worker worker = CO_TRY(choose_for(run_id));
  ++worker->runs;
  Result<std::string> report = co_await ask(worker, std::move(order));
  --worker->runs;
  if (worker->last_runs.size() == limits::parked_runs_max) worker->last_runs.pop_front();
  worker->last_runs.push_back(std::move(run_id));
  co_return report;
}

Result<WorkerPool::Worker> WorkerPool::choose_for(const std::string& run_id) {
  const std::vector<Worker> active = active_workers();
  for (const Worker& worker : active) {
    if (std::erase(worker->last_runs, run_id) > 0) return worker;
  }
  const auto least_busy = std::ranges::min_element(active, {}, &Member::runs);
  if (!active.empty() && ((*least_busy)->runs == 0 || active.size() >= setup_.size_max))
    return *least_busy;
  TRY(add_worker());
  return workers_.back();
}

Task<Result<std::string>> WorkerPool::ask(Worker worker, std::string message) {
  if (!timer_.is_set()) supervise();
  Result<std::string> answer = co_await worker->process->channel().ask(std::move(message));
  if (!answer)
    co_return fail(ErrorCode::unavailable, "The {} worker {}", setup_.settings.name,
                   worker->end_reason);
  co_return answer;
}

void WorkerPool::notify(const std::string& message) {
  for (const Worker& worker : workers_) worker->process->channel().notify(message);
}

PoolHealth WorkerPool::health() const {
  PoolHealth health{.name = setup_.settings.name, .restarts = restarts_};
  for (const Worker& worker : active_workers()) {
    if (worker->is_ready) ++health.workers;
    health.memory_bytes += private_memory_bytes(worker->process->pid());
  }
  return health;
}

Task<> WorkerPool::stop(Instant deadline) {
  is_stopping_ = true;
  setup_.listener = Descriptor();
  for (const Worker& worker : active_workers()) {
    worker->leave_by = deadline;
    worker->process->channel().notify(ToWorker::encode(DrainWorker()));
  }
  while (!workers_.empty()) co_await sleep(loop_, Milliseconds(5));
}

std::vector<WorkerPool::Worker> WorkerPool::active_workers() const {
  std::vector<Worker> active;
  for (const Worker& worker : workers_) {
    if (!worker->leave_by && worker->end_reason.empty()) active.push_back(worker);
  }
  return active;
}

Result<> WorkerPool::add_worker() {
  const auto worker = std::make_shared<Member>();
  const Channel::Handlers handlers{setup_.on_message, [this, &member = *worker] { reap(member); }};
  worker->process = TRY(WorkerProcess::spawn(loop_, setup_.listener.get(), handlers));
  workers_.push_back(worker);
  starting_.spawn(send_start(worker));
  return {};
}

Task<> WorkerPool::send_start(Worker worker) {
  const Result<> started = co_await await_reply<void>(worker->process->channel().ask(
      ToWorker::encode(StartWorker{setup_.settings, setup_.everything()})));
  worker->is_ready = started.has_value();
}

void WorkerPool::supervise() {
  const Instant now = Clock::now();
  // If this process was held up, as in a paused machine, the workers may have been too.
  const bool was_on_time = now - last_supervised_ < 4 * limits::heartbeat_interval;
  last_supervised_ = now;

  workers_.remove_if([](const Worker& worker) { return worker->has_ended; });
  for (const Worker& worker : workers_) {
    if (was_on_time) inspect(*worker, now);
  }
  while (!is_stopping_ && now >= next_start_ && active_workers().size() < setup_.size) {
    if (const Result<> added = add_worker(); !added) {
      log::error("{}", added.error().message);
      next_start_ = now + limits::worker_restart_delay;
    }
  }
  timer_.after(limits::heartbeat_interval, [this] { supervise(); });
}

void WorkerPool::inspect(Member& worker, Instant now) {
  const Limits& limits = setup_.settings.limits;
  const Heartbeat& heartbeat = worker.process->heartbeat();
  const Clock::duration silence_max =
      worker.is_ready ? limits.script_cpu() + limits::heartbeat_grace : limits::worker_start_max;
  if (now - heartbeat.last_beat() > silence_max) {
    return end(
        worker,
        fmt::format(
            "stopped its heartbeat for longer than the CPU time limit (script_cpu_ms = {}).{}",
            limits.script_cpu_ms, last_script(heartbeat)));
  }

  const std::size_t memory = private_memory_bytes(worker.process->pid());
  const auto over_memory = [&] {
    return fmt::format("passed the memory limit (worker_memory_mb = {}).{}",
                       limits.worker_memory_mb, last_script(heartbeat));
  };
  if (memory > limits.worker_memory_bytes() * 3 / 2) return end(worker, over_memory());
  if (worker.leave_by && now > *worker.leave_by)
    return end(worker, "did not finish its work in time.");
  if (memory > limits.worker_memory_bytes() && !worker.leave_by) {
    // The engine stops the guilty script itself, so the worker's other runs get time to finish.
    worker.end_reason = over_memory();
    // A run that is cut off in a write would be in doubt.
    worker.leave_by = now + (worker.runs > 0 ? limits::shutdown_wait_max : limits::memory_grace);
    worker.process->channel().notify(ToWorker::encode(DrainWorker()));
  }
}

void WorkerPool::end(Member& worker, std::string reason) {
  if (worker.end_reason.empty()) worker.end_reason = std::move(reason);
  worker.process->kill();
}

void WorkerPool::reap(Member& worker) {
  const std::string how = worker.process->reap();
  // A worker also drains and leaves when a service manager signals all of the server's processes.
  const bool was_expected =
      worker.end_reason.empty() && (is_stopping_ || how == WorkerProcess::clean_exit);
  // A SIGKILL from outside is not the fault of any run.
  if (!is_stopping_ && how != WorkerProcess::clean_exit &&
      (!worker.end_reason.empty() || how != describe_exit(SIGKILL)))
    setup_.on_crash(worker.process->heartbeat().run());
  if (worker.end_reason.empty())
    worker.end_reason = fmt::format("{}.{}", how, last_script(worker.process->heartbeat()));
  if (!was_expected) {
    ++restarts_;
    log::error("The {} worker {} {}", setup_.settings.name, worker.process->pid(),
               worker.end_reason);
  }
  worker.has_ended = true;
  if (!worker.is_ready) next_start_ = Clock::now() + limits::worker_restart_delay;
  // supervise() may destroy the worker, so it must not be called from here, inside the worker's
  // channel.
  timer_.after({}, [this] { supervise(); });
}

}  // namespace easel
