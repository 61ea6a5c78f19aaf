#include <sys/prctl.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/net/http_server.h"
#include "base/net/listener.h"
#include "base/process.h"
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/welcome.h"
#include "supervisor/admin/admin_port.h"
#include "supervisor/supervisor.h"

namespace easel {
namespace {

Result<Config> configure(const DataFolder& folder, const ServeOptions& options) {
  Config config = TRY(load_config(folder.config()));
  if (!options.listen.empty()) config.listen = options.listen;
  if (!options.admin.empty()) config.admin = options.admin;
  if (options.workers != 0) config.workers = options.workers;
  return config;
}

Result<Listener> open_port(const std::string& address, const TlsFiles& tls, const char* flag) {
  if (tls.is_on()) TRY(TlsIdentity::load(tls));  // before any worker stumbles over it
  Result<Listener> listener = listen_on(address, tls.is_on() ? "https" : "http");
  if (!listener) return fail("{}. Choose another address with {}.", listener.error().message, flag);
  return listener;
}

Result<> write_server_file(const ServerInfo& server) {
  Json facts = {{"routes", server.routes_url}, {"admin", server.admin_url}, {"pid", getpid()}};
  if (const TlsFiles& tls = server.config.admin_tls; tls.is_on())
    facts["certificate"] = tls.certificate;
  return write_private_file(server.folder.server_file(), to_text(facts) + "\n");
}

Task<bool> drain(HttpServer& server) {
  co_await server.drain();
  co_return true;
}

Task<> shut_down(Supervisor& supervisor, HttpServer& admin) {
  EventLoop& loop = supervisor.services().loop;
  const ClusterSettings& cluster = supervisor.services().server.config.cluster;
  supervisor.drain();
  // A load balancer needs time to see /readyz change.
  if (cluster.is_on()) co_await sleep(loop, cluster.drain_time);

  const Instant deadline = Clock::now() + limits::shutdown_wait_max;
  supervisor.stop_dispatching();
  Parallel production(loop);
  production.spawn(supervisor.stop_workers(Environment::production, deadline));
  // The admin port's calls may still need the development worker.
  co_await with_deadline(loop, deadline, drain(admin));
  co_await supervisor.stop_workers(Environment::development, deadline);
  co_await production.until_all_end();
  co_await supervisor.finish();
}

Task<Result<>> run_server(Supervisor& supervisor, ServeOptions options, Event& stop) {
  const Services& services = supervisor.services();
  const DataFolder& folder = services.server.folder;
  // What a killed server left there would send clients to a dead port.
  std::filesystem::remove(folder.server_file());
  const Config& config = services.server.config;
  Listener routes = CO_TRY(open_port(config.listen, config.routes_tls, "--listen"));
  Listener admin = CO_TRY(open_port(config.admin, config.admin_tls, "--admin"));
  supervisor.set_addresses(routes.url, admin.url);
  CO_TRY(co_await supervisor.start_runs(RunService::Scope::everything));
  CO_TRY(co_await supervisor.serve_routes(std::move(routes.socket)));
  supervisor.start_telegram_approvals();
  const bool is_first_start = CO_TRY(co_await services.sessions.write(
      [](Session& session) { return session.store().mark_once("examples"); }));
  if (is_first_start && options.has_examples) {
    if (const Result<> installed = co_await install_examples(services); !installed)
      log::warn("{}", installed.error().message);
  }
  const auto admin_server =
      CO_TRY(HttpServer::start(services.loop, std::move(admin.socket), config.admin_port(),
                               admin_handler(services, supervisor.is_draining())));
  const std::string welcome = CO_TRY(co_await services.sessions.write(welcome_text));
  std::cout << welcome << std::flush;
  CO_TRY(write_server_file(services.server));
  sd_notify(0, "READY=1");  // does nothing outside a systemd service

  co_await stop;
  log::info("Finishing the requests in flight. A second signal stops at once.");
  std::filesystem::remove(folder.server_file());
  co_await shut_down(supervisor, *admin_server);
  co_return Result<>();
}

}  // namespace

Result<> serve(const DataFolder& folder, const ServeOptions& options) {
  Config config = TRY(configure(folder, options));
  log::start("supervisor", config.log);
  raise_descriptor_limit();
  // A service may be given the right to bind ports 80 and 443. Its children have no use for that.
  prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0);
  EventLoop loop;
  Event stop(loop);
  loop.on_signals({SIGHUP, SIGINT, SIGTERM}, [&stop] {
    if (stop.is_set()) std::_Exit(1);  // the workers die with this process
    stop.set();
  });
  const auto supervisor = TRY(Supervisor::open(loop, folder, std::move(config)));
  return run_to_end(loop, run_server(*supervisor, options, stop));
}

}  // namespace easel
