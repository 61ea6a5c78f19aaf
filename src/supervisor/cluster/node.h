#pragma once

#include <functional>
#include <optional>
#include <string>

#include "supervisor/cluster/run_consumer.h"
#include "supervisor/cluster/broadcast.h"
#include "supervisor/cluster/outbox.h"
#include "supervisor/settings/cluster_settings.h"
#include "model/routes/traffic.h"

namespace easel {

// This process as a member of a cluster. PostgreSQL's locks say who is there and who leads, and
// JetStream hands out the runs. What comes as news is also looked up in the store at each tick.
class ClusterNode {
 public:
  struct Hooks {
    // Brings this node up to date if the store has changed.
    std::function<Task<>()> catch_up;
    std::function<void(bool leads)> on_lead;
    std::function<void(const TrafficReport&)> on_traffic;
  };

  ClusterNode(EventLoop& loop, Store& store, Coordinator& runs, ClusterSettings settings,
              std::string id, Hooks hooks);

  const std::string& id() const { return record_.id; }
  bool leads() const { return outbox_.has_value(); }

  // With `only_new_runs`, it takes development's runs alone, never leads, and is not listed.
  Task<Result<>> join(Coordinator::Scope scope, std::string routes_url, std::string admin_url);
  // Takes no more runs, and gives up the lead.
  void drain();
  // Once its runs are back in the store.
  Task<> leave();

  void announce_change();
  void share(const TrafficReport& report);

 private:
  Task<Result<>> attend();
  Task<Result<Json>> take_back_own_runs();
  std::vector<Lane> lanes() const;
  void tick();
  bool try_to_lead();
  void report();
  void set_leading(bool should_lead);
  void hear(const std::string& topic, const Json& content);
  void hear_event(const std::string& project_id, const Json& event);
  Task<> catch_up();

  EventLoop& loop_;
  Store& store_;
  Coordinator& runs_;
  Hooks hooks_;
  NodeRecord record_;
  std::size_t runs_max_;
  bool is_server_ = false;
  bool is_cut_off_ = false;
  Instant next_report_;
  Bus bus_;
  WorkQueue queue_;
  News news_;
  Intake intake_;
  std::optional<Outbox> outbox_;
  Timer timer_;
  TaskGroup catching_up_;
};

// As list_nodes gives them. `self` is null in a process that is no node.
Json describe_nodes(Store& store, const ClusterNode* self);

}  // namespace easel
