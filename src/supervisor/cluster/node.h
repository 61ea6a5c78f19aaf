#pragma once

#include "model/routes/traffic.h"
#include "supervisor/cluster/broadcast.h"
#include "supervisor/cluster/outbox.h"
#include "supervisor/cluster/run_consumer.h"
#include "supervisor/sessions/publisher.h"

namespace easel {

// This process as a member of a cluster. PostgreSQL's locks say which nodes are alive and which one
// leads, and JetStream hands out the runs. Broadcasts may be lost, so each tick also polls the
// store.
class ClusterNode {
 public:
  struct Handlers {
    std::function<void(bool leads)> on_lead;
    std::function<void(const TrafficReport&)> on_traffic;
  };

  ClusterNode(EventLoop& loop, const ServerInfo& server, const std::string& cluster_id,
              Sessions& sessions, Publisher& publisher, Events& events, RunService& runs,
              Handlers handlers);

  bool leads() const { return outbox_.has_value(); }

  // With `only_new_runs`, it takes development's runs alone, never leads, and is not listed.
  Task<Result<>> join(RunService::Scope scope);
  // Takes no more runs, and gives up the lead.
  void drain();
  // Call it once this node's runs are back in the store.
  Task<> leave();

  void share(const TrafficReport& report);

 private:
  Task<Result<>> take_presence_lock();
  std::vector<Lane> lanes() const;
  Task<> keep_ticking();
  Task<> tick();
  Task<Result<>> check_in();
  Task<> report();
  void set_leading(bool should_lead);
  void receive(const std::string& topic, const Json& content);
  void receive_event(const std::string& project_id, const ServerEvent& event);
  Task<> catch_up();
  Task<> check_leases();

  EventLoop& loop_;
  Sessions& sessions_;
  Publisher& publisher_;
  Events& events_;
  RunService& runs_;
  Handlers handlers_;
  NodeRecord record_;
  bool is_server_ = false;
  bool is_cut_off_ = false;
  Instant next_report_;
  Bus bus_;
  WorkQueue queue_;
  Broadcast broadcast_;
  RunConsumer consumer_;
  std::optional<Outbox> outbox_;
  Semaphore ticks_{loop_, 1};
  Timer lead_expiry_{loop_};
  TaskGroup ticking_;
  TaskGroup reporting_;
  TaskGroup catching_up_;
  TaskGroup checking_leases_;
};

}  // namespace easel
