#pragma once

#include <string>

#include "supervisor/cluster/node.h"
#include "base/net/mask.h"
#include "supervisor/runs/coordinator.h"
#include "supervisor/settings/config.h"
#include "supervisor/settings/data_folder.h"
#include "supervisor/monitoring/failure_log.h"
#include "supervisor/sessions/jobs.h"
#include "supervisor/monitoring/recording_log.h"
#include "supervisor/sessions/release_lock.h"
#include "supervisor/monitoring/traffic_log.h"
#include "supervisor/workers/worker_pool.h"

namespace easel {

// Owns the data folder, the store and the workers, and runs no user code. Tools act on it. It lives
// on the main thread's event loop, which must outlive it.
class Supervisor : private Workers {
 public:
  // Locks the folder, and opens its store or its cluster's.
  static Result<std::unique_ptr<Supervisor>> open(EventLoop& loop, const DataFolder& folder,
                                                  Config config);
  Supervisor(EventLoop& loop, const DataFolder& folder, Config config, Descriptor lock,
             std::unique_ptr<Store> store, std::unique_ptr<SharedData> shared_data);

  EventLoop& loop() const { return loop_; }
  const Config& config() const { return config_; }
  const DataFolder& folder() const { return folder_; }
  Store& store() const { return *store_; }
  Checker& checker() { return checker_; }
  const Resolver& resolver() const { return resolver_; }
  FailureLog& failures() { return failures_; }
  RecordingLog& recordings() { return recordings_; }
  TrafficLog& traffic() { return traffic_; }
  // Of each pool that has started.
  std::vector<WorkerPool::Health> pool_health() const;
  Coordinator& runs() { return runs_; }
  Jobs& jobs() { return jobs_; }
  TelegramBot& telegram() { return telegram_; }
  // It holds until the next publish().
  const Mask& mask_of(const std::string& project_id, Environment environment);
  ReleaseTurn& release_turn() { return release_turn_; }
  // Null on a single server, and before start_runs().
  const ClusterNode* node() const { return node_.get(); }

  // In a cluster, this joins it. The addresses are only for showing.
  Task<Result<>> start_runs(Coordinator::Scope scope, std::string routes_url = "",
                            std::string admin_url = "");
  // Tells the handler now, and at each change, whether this process does what only one may.
  void follow_lead(std::function<void(bool leads)> handler);
  // The first step of stopping. A node takes no more runs, and leads no more.
  void drain();
  bool is_draining() const { return is_draining_; }
  // The last step, once the workers have stopped.
  Task<> finish_runs();

  // Starts the workers that serve production routes from the listener.
  Task<Result<>> start(Descriptor listener, std::string url);
  const std::string& routes_url() const { return routes_url_; }
  // The same as callers know it.
  const std::string& public_url() const {
    return config_.public_url.empty() ? routes_url_ : config_.public_url;
  }
  // Brings the workers up to date with the store, and ends once they are. Other nodes follow.
  Task<> publish();
  // The same for what other nodes have stored.
  Task<> catch_up();
  Task<Result<DevReply>> call_development(DevRequest request);
  // Has the development worker carry out an order of worker/test_requests.h.
  Task<Result<Json>> send_trial(std::string type, Json order);
  // Has one of the environment's workers do what worker/integration_requests.h lists. No secret is in the
  // result.
  Task<Result<Json>> send_errand(std::string project_id, Environment environment, Json errand);
  // Both let the work in flight finish.
  Task<> stop_production(Instant deadline);
  Task<> stop_development(Instant deadline);

 private:
  struct Stage {
    Publisher publisher;
    std::optional<WorkerPool> routes;      // only production has workers for nothing else
    std::optional<WorkerPool> background;  // started on demand
  };

  Task<Result<Json>> ask(Environment environment, std::string type, Json body) override;
  void notify(Environment environment, std::string type, Json body) override;

  Stage& stage_of(Environment environment) {
    return environment == Environment::production ? production_ : development_;
  }
  Task<> refresh();
  WorkerPool::Setup pool_setup(WorkerSettings settings);
  Task<Json> receive(Environment environment, std::string type, Json body);
  Task<Result<Json>> answer(Environment environment, std::string type, Json question);

  EventLoop& loop_;
  DataFolder folder_;
  Config config_;
  Descriptor lock_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<SharedData> shared_data_;
  std::int64_t definition_changes_seen_ = -1;
  bool is_draining_ = false;
  std::function<void(bool leads)> on_lead_;
  Checker checker_;
  Resolver resolver_;
  ReleaseTurn release_turn_;
  FailureLog failures_;
  TelegramBot telegram_;
  std::map<std::pair<std::string, Environment>, Mask> masks_;
  std::string routes_url_;
  Coordinator runs_;
  RecordingLog recordings_;
  TrafficLog traffic_;
  Stage production_;
  Stage development_;
  // Last, since they use the rest.
  std::unique_ptr<ClusterNode> node_;
  Jobs jobs_{loop_, store_->database()};
};

}  // namespace easel
