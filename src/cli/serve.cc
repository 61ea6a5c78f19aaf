#include <unistd.h>

#include <csignal>
#include <iostream>

#include "api/admin_port.h"
#include "base/process.h"
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/welcome.h"
#include "net/http_server.h"
#include "net/listener.h"
#include "telegram/desk.h"

namespace easel {
namespace {

Result<Config> configure(const DataFolder& folder, const ServeOptions& options) {
  Config config = TRY(load_config(folder.config()));
  if (!options.listen.empty()) config.listen = options.listen;
  if (!options.admin.empty()) config.admin = options.admin;
  if (options.workers != 0) config.workers = options.workers;
  return config;
}

Result<Listener> open_port(const std::string& address, const char* flag) {
  Result<Listener> listener = listen_on(address);
  if (!listener) return fail("{}. Choose another address with {}.", listener.error().message, flag);
  return listener;
}

Task<bool> drain(HttpServer& server) {
  co_await server.drain();
  co_return true;
}

Task<> shut_down(Supervisor& server, HttpServer& admin) {
  const Instant deadline = Clock::now() + limits::shutdown_wait_max;
  server.runs().wind_down();
  TaskGroup production;
  production.spawn(server.stop_production(deadline));
  // The admin port's calls may still need the development worker.
  co_await with_deadline(server.loop(), deadline, drain(admin));
  co_await server.stop_development(deadline);
  co_await until_empty(server.loop(), production);
  co_await server.runs().until_all_are_stored();
  server.failures().flush();
  server.recordings().flush();
}

Task<Result<>> run_server(Supervisor& server, DataFolder folder, ServeOptions options,
                          Event& stop) {
  // What a killed server left there would send clients to a dead port.
  std::filesystem::remove(folder.server_file());
  Listener routes = CO_TRY(open_port(server.config().listen, "--listen"));
  Listener admin = CO_TRY(open_port(server.config().admin, "--admin"));
  server.runs().start(Coordinator::Scope::everything);
  CO_TRY(co_await server.start(std::move(routes.socket), routes.url));
  const TelegramDesk desk(server);
  if (server.store().mark_once("examples") && options.has_examples) {
    if (const Result<> installed = co_await install_examples(server); !installed)
      log::warn("{}", installed.error().message);
  }
  // Development routes come in through this port too.
  const std::size_t body_bytes_max =
      std::max(limits::admin_body_bytes_max, server.config().limits.body_bytes());
  SignInLinks links;
  HttpServer admin_server(server.loop(), std::move(admin.socket), body_bytes_max,
                          admin_handler(server, links));
  std::cout << welcome_text(server, links, admin.url) << std::flush;
  CO_TRY(write_private_file(
      folder.server_file(),
      to_text({{"routes", routes.url}, {"admin", admin.url}, {"pid", getpid()}}) + "\n"));

  co_await stop;
  log::info("Finishing the requests in flight. A second signal stops at once.");
  std::filesystem::remove(folder.server_file());
  co_await shut_down(server, admin_server);
  co_return Result<>();
}

}  // namespace

Result<> serve(const DataFolder& folder, const ServeOptions& options) {
  Config config = TRY(configure(folder, options));
  log::start("supervisor", config.log_level);
  raise_descriptor_limit();
  EventLoop loop;
  Event stop(loop);
  loop.on_signals({SIGHUP, SIGINT, SIGTERM}, [&stop] {
    if (stop.is_set()) std::_Exit(1);  // the workers die with this process
    stop.set();
  });
  const auto server = TRY(Supervisor::open(loop, folder, std::move(config)));
  return run_to_end(loop, run_server(*server, folder, options, stop));
}

}  // namespace easel
