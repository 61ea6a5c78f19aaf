#include "supervisor/supervisor.h"

#include "base/process.h"
#include "net/mask.h"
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
  for (const Environment environment : {Environment::development, Environment::production}) {
    const Path data = folder.embedded_data(environment);
    if (!std::filesystem::create_directories(data)) continue;
    for (const Path& made : {data, data.parent_path()})
      std::filesystem::permissions(made, std::filesystem::perms::owner_all);
  }
  TRY(set_up_new_store(*store, folder));
  return std::make_unique<Supervisor>(loop, folder, std::move(config), std::move(lock),
                                      std::move(store));
}

Supervisor::Supervisor(EventLoop& loop, const DataFolder& folder, Config config, Descriptor lock,
                       std::unique_ptr<Store> store)
    : loop_(loop),
      config_(std::move(config)),
      lock_(std::move(lock)),
      store_(std::move(store)),
      checker_(*store_),
      resolver_(*store_, folder),
      release_turn_(loop, 1),
      failures_(loop, *store_),
      production_{{*store_, checker_, resolver_, Environment::production}},
      development_{{*store_, checker_, resolver_, Environment::development}} {}

void Supervisor::make_pool(Stage& stage, WorkerSettings settings, std::size_t size,
                           Descriptor listener) {
  settings.limits = config_.limits;
  settings.log_level = config_.log_level;
  stage.publisher.refresh();
  auto on_message = std::bind_front(&Supervisor::receive, this, settings.environment);
  stage.pool.emplace(
      loop_, WorkerPool::Setup{std::move(settings), size, std::move(listener),
                               [&stage] { return stage.publisher.everything(); }, on_message});
}

Task<Json> Supervisor::receive(Environment environment, std::string type, Json body) {
  if (type == message::failure) failures_.add(environment, body);
  co_return Json();
}

Task<Result<>> Supervisor::start(Descriptor listener, std::string url) {
  routes_url_ = std::move(url);
  const std::size_t size =
      config_.workers != 0 ? config_.workers : std::min(usable_cores(), limits::workers_max);
  make_pool(
      production_,
      {.name = "production", .environment = Environment::production, .serves_routes_port = true},
      size, std::move(listener));
  return production_.pool->start();
}

Task<> Supervisor::publish() {
  TaskGroup publishing;
  for (Stage* stage : {&production_, &development_}) {
    if (!stage->pool) continue;
    if (auto changes = stage->publisher.refresh())
      publishing.spawn(stage->pool->publish(encode(std::move(*changes))));
  }
  co_await until_empty(loop_, publishing);
}

WorkerPool& Supervisor::development_pool() {
  if (!development_.pool) make_pool(development_, {.name = "development"}, 1, Descriptor());
  return *development_.pool;
}

Task<Result<Json>> Supervisor::send_errand(std::string project_id, Environment environment,
                                           Json errand) {
  Mask mask;
  for (const std::string& secret : resolver_.secrets(project_id, environment)) mask.add(secret);
  for (const std::string& secret : secrets_in(member(member(errand, "integration"), "settings")))
    mask.add(secret);
  WorkerPool& pool =
      environment == Environment::production ? production_.pool.value() : development_pool();
  Json answer = CO_TRY(co_await pool.ask(message::errand, std::move(errand)));
  if (answer.contains("error")) co_return invalid("{}", mask.apply(text_member(answer, "error")));
  if (answer["result"].contains("value")) mask.apply_inside(answer["result"]["value"]);
  co_return std::move(answer["result"]);
}

Task<Result<DevReply>> Supervisor::call_development(DevRequest request) {
  co_return decode_dev_reply(
      CO_TRY(co_await development_pool().ask(message::request, encode(std::move(request)))));
}

Task<> Supervisor::stop_production(Instant deadline) {
  if (production_.pool) co_await production_.pool->stop(deadline);
}

Task<> Supervisor::stop_development(Instant deadline) {
  if (development_.pool) co_await development_.pool->stop(deadline);
}

}  // namespace easel
