#include "supervisor/supervisor.h"

#include "base/process.h"
#include "protocol/questions.h"
#include "supervisor/definitions/integration_settings.h"
#include "supervisor/definitions/store_setup.h"

namespace easel {

Result<std::unique_ptr<Supervisor>> Supervisor::open(EventLoop& loop, const DataFolder& folder,
                                                     Config config) {
  Descriptor lock = TRY(folder.lock());
  std::unique_ptr<Store> store = TRY(open_store(folder, config));
  std::unique_ptr<SharedData> shared_data;
  if (config.cluster.is_on()) {
    shared_data =
        std::make_unique<SharedData>(store->database(), config.cluster, store->nodes.cluster_id(),
                                     TRY(folder.secret_key(false)));
    TRY(shared_data->provide(*store));
  }
  return std::make_unique<Supervisor>(loop, folder, std::move(config), std::move(lock),
                                      std::move(store), std::move(shared_data));
}

Supervisor::Supervisor(EventLoop& loop, const DataFolder& folder, Config config, Descriptor lock,
                       std::unique_ptr<Store> store, std::unique_ptr<SharedData> shared_data)
    : loop_(loop),
      folder_(folder),
      config_(std::move(config)),
      lock_(std::move(lock)),
      store_(std::move(store)),
      shared_data_(std::move(shared_data)),
      checker_(*store_),
      resolver_(*store_, folder, shared_data_.get()),
      release_turn_(loop, store_->database()),
      failures_(loop, *store_),
      telegram_(loop, config_.telegram, config_.machine.http),
      runs_(loop, *store_, config_.limits, *this,
            std::bind_front(&Resolver::definition, &resolver_)),
      recordings_(loop, *store_, runs_.events(), config_.limits),
      production_{{*store_, checker_, resolver_, Environment::production}},
      development_{{*store_, checker_, resolver_, Environment::development}} {}

Task<Result<>> Supervisor::start_runs(Coordinator::Scope scope, std::string routes_url,
                                      std::string admin_url) {
  if (!config_.cluster.is_on()) {
    runs_.start(scope);
    co_return Result<>();
  }
  ClusterNode::Hooks hooks{.catch_up = std::bind_front(&Supervisor::catch_up, this),
                           .on_lead =
                               [this](bool leads) {
                                 if (on_lead_) on_lead_(leads);
                               },
                           .on_traffic = std::bind_front(&TrafficLog::add_to_minutes, &traffic_)};
  node_ = std::make_unique<ClusterNode>(loop_, *store_, runs_, config_.cluster,
                                        CO_TRY(folder_.node_id()), std::move(hooks));
  co_return co_await node_->join(scope, std::move(routes_url), std::move(admin_url));
}

void Supervisor::follow_lead(std::function<void(bool leads)> handler) {
  on_lead_ = std::move(handler);
  if (on_lead_) on_lead_(!node_ || node_->leads());
}

void Supervisor::drain() {
  is_draining_ = true;
  if (node_) node_->drain();
}

Task<> Supervisor::finish_runs() {
  co_await runs_.until_all_are_stored();
  if (node_) co_await node_->leave();
}

WorkerPool::Setup Supervisor::pool_setup(WorkerSettings settings) {
  settings.limits = config_.limits;
  settings.port = config_.routes_port();
  settings.log = config_.log;
  settings.machine = config_.machine;
  const Environment environment = settings.environment;
  Stage& stage = stage_of(environment);
  // Once it has workers, publish() keeps it up to date.
  if (!stage.routes && !stage.background) stage.publisher.refresh();
  return {.settings = std::move(settings),
          .listener = Descriptor(),
          .everything = [&stage] { return stage.publisher.everything(); },
          .on_message = std::bind_front(&Supervisor::receive, this, environment),
          .on_crash = [this](const std::string& run_id) { runs_.dispatcher().blame(run_id); }};
}

Task<Json> Supervisor::receive(Environment environment, std::string type, Json body) {
  try {
    co_return encode_answer(co_await answer(environment, std::move(type), std::move(body)));
  } catch (const std::exception& error) {
    co_return encode_answer(fail("{}", error.what()));
  }
}

Task<Result<Json>> Supervisor::answer(Environment environment, std::string type, Json question) {
  if (type == question::snapshot)
    co_return checker_.compile_snapshot(co_await runs_.read_snapshot(text_member(question, "id")));
  if (type == question::telegram) {
    CO_TRY(co_await telegram_.send(text_member(question, "text")));
  } else if (type == message::failure) {
    failures_.add(environment, question);
  } else if (type == message::recording) {
    for (Json& recording : question) recordings_.add(environment, std::move(recording));
  } else if (type == message::traffic) {
    const TrafficReport report = decode_traffic_report(question);
    traffic_.add(report);
    if (node_) node_->share(report);
  } else {
    co_return co_await runs_.answer(environment, std::move(type), std::move(question));
  }
  co_return Json();
}

Task<Result<>> Supervisor::start(Descriptor listener, std::string url) {
  routes_url_ = std::move(url);
  WorkerPool::Setup setup = pool_setup(
      {.name = "production", .environment = Environment::production, .serves_routes_port = true});
  setup.size =
      config_.workers != 0 ? config_.workers : std::min(usable_cores(), limits::workers_max);
  setup.listener = std::move(listener);
  return production_.routes.emplace(loop_, std::move(setup)).start();
}

std::vector<WorkerPool::Health> Supervisor::pool_health() const {
  std::vector<WorkerPool::Health> pools;
  for (const auto* pool :
       {&production_.routes, &production_.background, &development_.background}) {
    if (*pool) pools.push_back((*pool)->health());
  }
  return pools;
}

Task<> Supervisor::publish() {
  if (node_) node_->announce_change();
  return refresh();
}

Task<> Supervisor::catch_up() {
  if (store_->is_shared() && store_->definition_changes() != definition_changes_seen_)
    co_await refresh();
}

Task<> Supervisor::refresh() {
  // Read first: what changes from here on is for the next time.
  const std::int64_t definition_changes = store_->definition_changes();
  masks_.clear();
  if (shared_data_) {
    if (const Result<> provided = shared_data_->provide(*store_); !provided)
      log::error("{}", provided.error().message);
  }
  TaskGroup publishing;
  for (Stage* stage : {&production_, &development_}) {
    if (!stage->routes && !stage->background) continue;
    std::optional<Publication> changes = stage->publisher.refresh();
    if (!changes) continue;
    const Json encoded = encode(std::move(*changes));
    for (std::optional<WorkerPool>* pool : {&stage->routes, &stage->background}) {
      if (*pool) publishing.spawn((*pool)->publish(encoded));
    }
  }
  runs_.reload();
  definition_changes_seen_ = definition_changes;
  co_await until_empty(loop_, publishing);
}

Task<Result<Json>> Supervisor::ask(Environment environment, std::string type, Json body) {
  std::optional<WorkerPool>& pool = stage_of(environment).background;
  if (!pool)
    pool.emplace(loop_, pool_setup({.name = environment == Environment::production ? "background"
                                                                                   : "development",
                                    .environment = environment}));
  return pool->ask(std::move(type), std::move(body));
}

void Supervisor::notify(Environment environment, std::string type, Json body) {
  if (std::optional<WorkerPool>& pool = stage_of(environment).background) pool->notify(type, body);
}

const Mask& Supervisor::mask_of(const std::string& project_id, Environment environment) {
  if (const auto known = masks_.find({project_id, environment}); known != masks_.end())
    return known->second;
  Mask mask;
  for (const std::string& secret : resolver_.secrets(project_id, environment)) mask.add(secret);
  return masks_[{project_id, environment}] = std::move(mask);
}

Task<Result<Json>> Supervisor::send_errand(std::string project_id, Environment environment,
                                           Json errand) {
  Mask mask = mask_of(project_id, environment);
  for (const std::string& secret : secrets_in(member(member(errand, "integration"), "settings")))
    mask.add(secret);
  // Production has those workers anyway.
  std::optional<WorkerPool>& routes = stage_of(environment).routes;
  auto asking = routes ? routes->ask(message::errand, std::move(errand))
                       : ask(environment, message::errand, std::move(errand));
  Result<Json> result = decode_answer(CO_TRY(co_await asking));
  if (!result) co_return invalid("{}", mask.apply(result.error().message));
  if (result->contains("value")) mask.apply_inside((*result)["value"]);
  co_return result;
}

Task<Result<DevReply>> Supervisor::call_development(DevRequest request) {
  DevReply reply = decode_dev_reply(
      CO_TRY(co_await ask(Environment::development, message::request, encode(std::move(request)))));
  if (!reply.recording.is_null())
    recordings_.add(Environment::development, std::exchange(reply.recording, nullptr));
  co_return reply;
}

Task<Result<Json>> Supervisor::send_trial(std::string type, Json order) {
  co_return decode_answer(
      CO_TRY(co_await ask(Environment::development, std::move(type), std::move(order))));
}

Task<> Supervisor::stop_production(Instant deadline) {
  TaskGroup stopping;
  for (std::optional<WorkerPool>* pool : {&production_.routes, &production_.background}) {
    if (*pool) stopping.spawn((*pool)->stop(deadline));
  }
  co_await until_empty(loop_, stopping);
}

Task<> Supervisor::stop_development(Instant deadline) {
  if (development_.background) co_await development_.background->stop(deadline);
}

}  // namespace easel
