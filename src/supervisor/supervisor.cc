#include "supervisor/supervisor.h"

#include "base/process.h"
#include "engine/questions.h"
#include "supervisor/integration_settings.h"

namespace easel {
namespace {

Result<> set_up_new_store(Store& store, const DataFolder& folder) {
  Transaction transaction = store.begin();
  if (!store.mark_once("first_start")) return {};
  add_built_in_integrations(store, store.projects.create({.name = "default"}).id);
  Token admin{.name = "admin", .role = Role::admin};
  Token agent{.name = "agent", .role = Role::creator};
  // The files first: a crash must not leave a store that nobody has a token for.
  TRY(write_private_file(folder.admin_token(), store.tokens.issue(admin) + "\n"));
  TRY(write_private_file(folder.agent_token(), store.tokens.issue(agent) + "\n"));
  transaction.commit();
  return {};
}

}  // namespace

Result<std::unique_ptr<Supervisor>> Supervisor::open(EventLoop& loop, const DataFolder& folder,
                                                     Config config) {
  Descriptor lock = TRY(folder.lock());
  // SQLite gives its other files the permissions of this one.
  if (!std::filesystem::exists(folder.store())) TRY(write_private_file(folder.store(), ""));
  std::unique_ptr<Store> store =
      TRY(Store::open(folder.store(), [&](bool is_new) { return folder.secret_key(is_new); }));
  folder.make_embedded_folders();
  TRY(set_up_new_store(*store, folder));
  return std::make_unique<Supervisor>(loop, folder, std::move(config), std::move(lock),
                                      std::move(store));
}

Supervisor::Supervisor(EventLoop& loop, const DataFolder& folder, Config config, Descriptor lock,
                       std::unique_ptr<Store> store)
    : loop_(loop),
      folder_(folder),
      config_(std::move(config)),
      lock_(std::move(lock)),
      store_(std::move(store)),
      checker_(*store_),
      resolver_(*store_, folder),
      release_turn_(loop, 1),
      failures_(loop, *store_),
      telegram_(loop, config_.telegram),
      runs_(loop, *store_, config_.limits, *this,
            std::bind_front(&Resolver::definition, &resolver_)),
      recordings_(loop, *store_, runs_.events(), config_.limits),
      production_{{*store_, checker_, resolver_, Environment::production}},
      development_{{*store_, checker_, resolver_, Environment::development}} {}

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
    co_return checker_.compile_snapshot(store_->runs.snapshot(text_member(question, "id")));
  if (type == question::telegram) {
    CO_TRY(co_await telegram_.send(text_member(question, "text")));
  } else if (type == message::failure) {
    failures_.add(environment, question);
  } else if (type == message::recording) {
    for (Json& recording : question) recordings_.add(environment, std::move(recording));
  } else if (type == message::traffic) {
    traffic_.add(decode_traffic_report(question));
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
  masks_.clear();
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
