#include "supervisor/cluster/node.h"

#include <algorithm>

#include "base/log.h"

namespace easel {
namespace {

namespace topic {
constexpr const char* change = "change";
constexpr const char* event = "event";        // [projectId, event]
constexpr const char* traffic = "traffic";    // a TrafficReport
constexpr const char* watching = "watching";  // someone listens for steps
}  // namespace topic

}  // namespace

ClusterNode::ClusterNode(EventLoop& loop, Store& store, Coordinator& runs, ClusterSettings settings,
                         std::string id, Hooks hooks)
    : loop_(loop),
      store_(store),
      runs_(runs),
      hooks_(std::move(hooks)),
      record_{.id = std::move(id),
              .name = settings.name,
              .labels = settings.labels,
              .version = EASEL_VERSION,
              .started_at = wall_time()},
      runs_max_(settings.runs_max),
      bus_(loop, settings.nats_settings()),
      queue_(bus_, store.nodes.cluster_id(), settings.replicas),
      news_(loop, bus_, store.nodes.cluster_id(), record_.id,
            std::bind_front(&ClusterNode::hear, this)),
      intake_(loop, store, runs, queue_, record_.id),
      timer_(loop) {}

Task<Result<>> ClusterNode::join(Coordinator::Scope scope, std::string routes_url,
                                 std::string admin_url) {
  is_server_ = scope == Coordinator::Scope::everything;
  record_.routes_url = std::move(routes_url);
  record_.admin_url = std::move(admin_url);
  CO_TRY(co_await attend());

  runs_.join(scope, {id(), runs_max_});
  runs_.ledger().on_queued = std::bind_front(&WorkQueue::offer, &queue_);
  runs_.events().relay = [this](const std::string& project_id, const Json& event) {
    news_.tell(topic::event, Json::array({project_id, event}));
  };
  runs_.events().on_step_listener = [this] { news_.tell(topic::watching); };
  if (const Result<> started = co_await intake_.prepare(lanes()); !started)
    co_return fail("cluster.nats: {}", started.error().message);
  CO_TRY(co_await take_back_own_runs());
  intake_.start();
  tick();
  co_return Result<>();
}

// After a crash of the machine, PostgreSQL takes a while to notice that the last session has gone.
Task<Result<>> ClusterNode::attend() {
  const Instant deadline = Clock::now() + limits::store_lock_wait_max;
  while (!store_.nodes.try_attend(id())) {
    if (Clock::now() > deadline) {
      co_return fail(ErrorCode::conflict,
                     "Another node runs under the id in node.id. If this data folder is a copy, "
                     "delete that file.");
    }
    co_await sleep(loop_, limits::store_reconnect_delay);
  }
  co_return Result<>();
}

Task<Result<Json>> ClusterNode::take_back_own_runs() {
  return runs_.committer().commit([this] {
    for (RunRecord& run : store_.runs.on_node(id())) runs_.dispatcher().take_back(run);
    return Result<Json>();
  });
}

std::vector<Lane> ClusterNode::lanes() const {
  std::vector<Lane> all;
  for (const Environment environment : environments) {
    if (!is_server_ && environment == Environment::production) continue;
    all.push_back({environment, ""});
    for (const std::string& label : record_.labels) all.push_back({environment, label});
  }
  return all;
}

void ClusterNode::tick() {
  timer_.after(limits::node_tick_interval, [this] { tick(); });
  if (runs_.events().count_step_listeners() > 0) news_.tell(topic::watching);
  try {
    // A statement first: it keeps the session alive, or finds out that its locks have gone.
    store_.definition_changes();
    set_leading(try_to_lead());
    runs_.dispatcher().review_stays();
    if (is_server_ && Clock::now() >= next_report_) report();
    if (std::exchange(is_cut_off_, false)) log::info("The store is back.");
  } catch (const StoreFault& fault) {
    if (!std::exchange(is_cut_off_, true)) log::error("Only routes are served. {}", fault.what());
    return set_leading(false);
  }
  catching_up_.spawn(catch_up());
}

// What a leader starts reaches no node without NATS, so one that is cut off from it stands back.
bool ClusterNode::try_to_lead() {
  Nodes& nodes = store_.nodes;
  const bool is_fit = nodes.try_attend(id()) && is_server_ && !record_.is_draining;
  nodes.set_reaching_queue(id(), is_fit && intake_.reaches_queue());
  if (is_fit && (intake_.reaches_queue() || !nodes.does_any_reach_queue()))
    return nodes.try_lead(id());
  nodes.stop_leading(id());
  return false;
}

void ClusterNode::report() {
  record_.seen_at = wall_time();
  store_.nodes.save(record_);
  runs_.ledger().recount_unfinished();
  if (leads()) {
    runs_.ledger().recount_history();
    for (const NodeRecord& node : store_.nodes.all()) {
      if (node.seen_at < wall_time() - limits::lost_node_age_max) store_.nodes.remove(node.id);
    }
  }
  next_report_ = Clock::now() + limits::node_report_interval;
}

// Taking the lead may throw. tick() then gives it up again, which cannot.
void ClusterNode::set_leading(bool should_lead) {
  if (should_lead == leads()) return;
  if (should_lead) {
    outbox_.emplace(loop_, store_, runs_.committer(), queue_);
  } else {
    outbox_.reset();
  }
  runs_.set_leading(should_lead);
  hooks_.on_lead(should_lead);
  log::info("This node {}.", should_lead ? "leads the cluster" : "no longer leads");
}

Task<> ClusterNode::catch_up() {
  try {
    co_await hooks_.catch_up();
  } catch (const StoreFault& fault) {
    log::warn("This node is not up to date yet. {}", fault.what());
  }
}

void ClusterNode::drain() {
  if (std::exchange(record_.is_draining, true)) return;
  runs_.dispatcher().stop_handing_out();
  intake_.stop_taking();
  next_report_ = {};
  tick();
}

Task<> ClusterNode::leave() {
  timer_.cancel();
  news_.flush();
  try {
    if (is_server_) store_.nodes.remove(id());
  } catch (const StoreFault& fault) {
    log::warn("This node will be listed as lost. {}", fault.what());
  }
  // Or its runs would wait for the leader's next look.
  co_await with_deadline(loop_, Clock::now() + limits::queue_check_interval,
                         bus_.run<void>(&NatsClient::flush));
}

void ClusterNode::announce_change() { news_.tell(topic::change); }

// Route by route, so that no message grows past what NATS takes.
void ClusterNode::share(const TrafficReport& report) {
  for (const auto& route : report.routes)
    news_.tell(topic::traffic, encode(TrafficReport{.routes = {route}}));
}

void ClusterNode::hear(const std::string& topic, const Json& content) {
  if (topic == topic::change) {
    catching_up_.spawn(catch_up());
  } else if (topic == topic::event) {
    hear_event(plain_text(content.at(0)), content.at(1));
  } else if (topic == topic::traffic) {
    hooks_.on_traffic(decode_traffic_report(content));
  } else if (topic == topic::watching) {
    runs_.events().steps_wanted_elsewhere_until = Clock::now() + (4 * limits::node_tick_interval);
  }
}

void ClusterNode::hear_event(const std::string& project_id, const Json& event) {
  runs_.events().deliver(project_id, event);
  const std::string& type = text_member(event, "type");
  const std::string& status = text_member(event, "status");
  // It may bring a deadline that comes before the leader's next look.
  if (leads() && (status == "waiting" || status == "pending")) runs_.committer().poke();
  if (type != "step" && runs_.dispatcher().is_out_here(text_member(event, "runId")) &&
      (type == "approval" || status == "cancelled"))
    runs_.dispatcher().review_stays();
}

Json describe_nodes(Store& store, const ClusterNode* self) {
  Json nodes = Json::array();
  for (const NodeRecord& node : store.nodes.all()) {
    const bool is_self = self != nullptr && self->id() == node.id;
    const bool is_present = is_self || store.nodes.is_present(node.id);
    const char* state = node.is_draining ? "draining" : "ready";
    nodes.push_back({{"id", node.id},
                     {"name", node.name},
                     {"state", is_present ? state : "lost"},
                     {"isLeader", is_self ? self->leads() : store.nodes.is_leading(node.id)},
                     {"isSelf", is_self},
                     {"labels", node.labels},
                     {"routesUrl", node.routes_url},
                     {"adminUrl", node.admin_url},
                     {"version", node.version},
                     {"startedAt", to_iso(node.started_at)},
                     {"seenAt", to_iso(node.seen_at)},
                     {"runs", std::ranges::count(store.runs.on_node(node.id),
                                                 RunRecord::Status::running, &RunRecord::status)}});
  }
  return {{"isCluster", store.is_shared()}, {"nodes", std::move(nodes)}};
}

}  // namespace easel
