#include "supervisor/workers/worker_processes.h"

#include "base/process.h"

namespace easel {

WorkerProcesses::WorkerProcesses(EventLoop& loop, const Config& config, Sessions& sessions,
                                 Publisher& publisher, Handlers handlers)
    : loop_(loop), config_(config), sessions_(sessions), handlers_(std::move(handlers)) {
  for (Stage* stage : {&production_, &development_}) {
    // An environment with no worker is never behind, since it reads the store when it gets one.
    const auto count = [stage] {
      const bool is_used = stage->has_workers() || stage->refreshing.is_taken();
      return is_used ? stage->definition_changes : std::numeric_limits<std::int64_t>::max();
    };
    publisher.subscribe({stage->environment, count, [this, stage] { return refresh(*stage); }});
  }
}

Task<Result<>> WorkerProcesses::serve_routes(Descriptor listener) {
  const Semaphore::Permit permit = co_await production_.refreshing.acquire();
  if (!production_.has_workers()) CO_TRY(co_await read_changes(production_));
  WorkerPool::Setup setup = setup_for(production_, "production");
  setup.settings.serves_routes_port = true;
  setup.size = production_size();
  setup.listener = std::move(listener);
  co_return co_await production_.routes.emplace(loop_, std::move(setup)).start();
}

Task<> WorkerProcesses::stop(Environment environment, Instant deadline) {
  Stage& stage = stage_of(environment);
  stage.is_stopping = true;
  Parallel stopping(loop_);
  for (std::optional<WorkerPool>* pool : {&stage.routes, &stage.background}) {
    if (*pool) stopping.spawn((*pool)->stop(deadline));
  }
  co_await stopping.until_all_end();
}

Task<Result<std::string>> WorkerProcesses::call(Environment environment, Which which,
                                                std::string message) {
  Stage& stage = stage_of(environment);
  if (which == Which::any && stage.routes) co_return co_await stage.routes->ask(std::move(message));
  if (!stage.background) CO_TRY(co_await start_background(stage));
  co_return co_await stage.background->ask(std::move(message));
}

Task<Result<std::string>> WorkerProcesses::carry_out(Environment environment, std::string run_id,
                                                     std::string order) {
  Stage& stage = stage_of(environment);
  if (!stage.background) CO_TRY(co_await start_background(stage));
  co_return co_await stage.background->carry_out(std::move(run_id), std::move(order));
}

std::size_t WorkerProcesses::production_size() const {
  return config_.workers != 0 ? config_.workers : std::min(usable_cores(), limits::workers_max);
}

void WorkerProcesses::send(Environment environment, const std::string& message) {
  if (std::optional<WorkerPool>& pool = stage_of(environment).background) pool->notify(message);
}

std::vector<PoolHealth> WorkerProcesses::health() const {
  std::vector<PoolHealth> pools;
  for (const auto* pool :
       {&production_.routes, &production_.background, &development_.background}) {
    if (*pool) pools.push_back((*pool)->health());
  }
  return pools;
}

// The lock is held until the workers have answered, since the next caller may find its own change
// among those that were sent here.
Task<Result<>> WorkerProcesses::refresh(Stage& stage) {
  const Semaphore::Permit permit = co_await stage.refreshing.acquire();
  if (!stage.has_workers()) co_return Result<>();
  const Encoded<ValuesByProject> old_projects = stage.everything.projects;
  const Publication changes = CO_TRY(co_await read_changes(stage));
  if (changes.units.empty() && changes.projects == old_projects) co_return Result<>();

  const std::string message = ToWorker::encode(changes);
  Parallel sending(loop_);
  for (std::optional<WorkerPool>* pool : {&stage.routes, &stage.background}) {
    if (*pool) sending.spawn((*pool)->publish(message));
  }
  co_await sending.until_all_end();
  co_return Result<>();
}

// Updates what the stage runs, and returns the changes. The caller holds `stage.refreshing`.
Task<Result<Publication>> WorkerProcesses::read_changes(Stage& stage) {
  PublicationUpdate update = CO_TRY(co_await sessions_.read(
      [environment = stage.environment, known = stage.serials](Session& session) {
        return read_publication(session.store(), session.checker(), session.resolver(), environment,
                                *known);
      }));
  Publication changes{.projects = update.publication.projects};
  auto& units = stage.everything.units;
  for (auto& [id, unit] : update.publication.units) {
    if (unit != units[id]) units[id] = changes.units[id] = std::move(unit);
    if (!units[id]) units.erase(id);
  }
  stage.everything.projects = std::move(update.publication.projects);
  stage.serials = std::make_shared<ItemSerials>(std::move(update.serials));
  stage.definition_changes = update.definition_changes;
  co_return changes;
}

Task<Result<>> WorkerProcesses::start_background(Stage& stage) {
  Semaphore::Permit permit;
  if (!stage.has_workers()) permit = co_await stage.refreshing.acquire();
  if (!stage.has_workers()) CO_TRY(co_await read_changes(stage));
  if (stage.is_stopping) co_return fail(ErrorCode::unavailable, "The server is shutting down.");
  if (!stage.background) {
    const bool is_production = stage.environment == Environment::production;
    WorkerPool::Setup setup = setup_for(stage, is_production ? "background" : "development");
    if (is_production) setup.size_max = production_size();
    stage.background.emplace(loop_, std::move(setup));
  }
  co_return Result<>();
}

WorkerPool::Setup WorkerProcesses::setup_for(Stage& stage, std::string name) {
  return {.settings = {.name = std::move(name),
                       .environment = stage.environment,
                       .limits = config_.limits,
                       .port = config_.routes_port(),
                       .log = config_.log,
                       .host = config_.host},
          .listener = Descriptor(),
          .everything = [&stage] { return stage.everything; },
          .on_message = std::bind_front(handlers_.on_message, stage.environment),
          .on_crash = handlers_.on_crash};
}

}  // namespace easel
