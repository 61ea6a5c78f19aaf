#include "supervisor/cluster/node.h"

#include "base/json_struct.h"
#include "base/log.h"

namespace easel {
namespace {

namespace topic {
constexpr const char* change = "change";
constexpr const char* event = "event";        // [projectId, event]
constexpr const char* traffic = "traffic";    // a TrafficReport
constexpr const char* watching = "watching";  // someone listens for steps
}  // namespace topic

// The runs that a leader starts reach no node without NATS. So a node that cannot reach NATS leads
// only if no other can.
bool try_to_lead(Store& store, const std::string& id, bool wants_lead, bool reaches_queue) {
  // This query keeps the session alive, or else finds out that the session and its locks are gone.
  store.definition_changes();
  Nodes& nodes = store.nodes;
  const bool is_present = nodes.try_join(id);
  const bool is_fit = is_present && wants_lead;
  nodes.set_reaching_queue(id, is_fit && reaches_queue);
  if (is_fit && (reaches_queue || !nodes.does_any_reach_queue())) return nodes.try_lead(id);
  nodes.stop_leading(id);
  return false;
}

void remove_lost_nodes(Nodes& nodes) {
  for (const NodeRecord& node : nodes.all()) {
    if (node.seen_at < wall_time() - limits::lost_node_age_max) nodes.remove(node.id);
  }
}

}  // namespace

ClusterNode::ClusterNode(EventLoop& loop, const ServerInfo& server, const std::string& cluster_id,
                         Sessions& sessions, Publisher& publisher, Events& events, RunService& runs,
                         Handlers handlers)
    : loop_(loop),
      sessions_(sessions),
      publisher_(publisher),
      events_(events),
      runs_(runs),
      handlers_(std::move(handlers)),
      record_{.id = server.node_id,
              .name = server.config.cluster.name,
              .labels = server.config.cluster.labels,
              .routes_url = server.routes_url,
              .admin_url = server.admin_url,
              .version = EASEL_VERSION,
              .started_at = wall_time()},
      bus_(loop, server.config.cluster.nats_settings()),
      queue_(bus_, cluster_id, server.config.cluster.replicas),
      broadcast_(loop, bus_, cluster_id, record_.id, std::bind_front(&ClusterNode::receive, this)),
      consumer_(loop, runs, queue_) {}

Task<Result<>> ClusterNode::join(RunService::Scope scope) {
  is_server_ = scope == RunService::Scope::everything;
  CO_TRY(co_await take_presence_lock());
  CO_TRY(co_await runs_.start(scope));

  runs_.states().on_queued = std::bind_front(&WorkQueue::publish, &queue_);
  publisher_.on_publish = [this] { broadcast_.send(topic::change); };
  events_.relay = [this](const std::string& project_id, const ServerEvent& event) {
    broadcast_.send(topic::event, Json::array({project_id, json_of(event)}));
  };
  events_.on_step_listener = [this] { broadcast_.send(topic::watching); };
  if (const Result<> started = co_await consumer_.prepare(lanes()); !started)
    co_return fail("cluster.nats: {}", started.error().message);

  // Takes back the runs that this node's workers had when it last went down.
  CO_TRY(co_await runs_.committer().commit([&dispatcher = runs_.dispatcher()](Session& session) {
    for (RunRecord& run : session.store().runs.on_node(session.server().node_id))
      dispatcher.take_back(session, run);
  }));
  consumer_.start();
  co_await tick();
  co_await until_empty(loop_, reporting_);
  ticking_.spawn(keep_ticking());
  co_return Result<>();
}

// After a crash of the machine, PostgreSQL takes a while to notice that the last session has gone.
Task<Result<>> ClusterNode::take_presence_lock() {
  const Instant deadline = Clock::now() + limits::store_lock_wait_max;
  const auto try_join = [id = record_.id](Session& session) {
    return session.store().nodes.try_join(id);
  };
  while (!CO_TRY(co_await sessions_.with_locks(try_join))) {
    if (Clock::now() > deadline) {
      co_return fail(ErrorCode::conflict,
                     "Another node runs under the id in node.id. If this data folder is a copy, "
                     "delete that file.");
    }
    co_await sleep(loop_, limits::store_reconnect_delay);
  }
  co_return Result<>();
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

Task<> ClusterNode::keep_ticking() {
  while (true) {
    co_await sleep(loop_, limits::node_tick_interval);
    co_await tick();
  }
}

Task<> ClusterNode::tick() {
  const Semaphore::Permit permit = co_await ticks_.acquire();
  if (events_.count_step_listeners() > 0) broadcast_.send(topic::watching);
  if (const Result<> checked = co_await check_in(); !checked) {
    if (!is_cut_off_) log::error("Only routes are served. {}", checked.error().message);
    is_cut_off_ = true;
    set_leading(false);
    co_return;
  }
  if (is_cut_off_) log::info("The store is back.");
  is_cut_off_ = false;

  // These run in the background, so that they do not delay the next tick, which keeps this node's
  // locks alive.
  if (is_server_ && Clock::now() >= next_report_) reporting_.spawn(report());
  if (checking_leases_.empty()) checking_leases_.spawn(check_leases());
  if (catching_up_.empty()) catching_up_.spawn(catch_up());
}

Task<Result<>> ClusterNode::check_in() {
  const Instant start = Clock::now();
  const bool has_lead = CO_TRY(co_await sessions_.with_locks(
      [id = record_.id, wants_lead = is_server_ && !record_.is_draining,
       reaches_queue = consumer_.reaches_queue()](Session& session) {
        return try_to_lead(session.store(), id, wants_lead, reaches_queue);
      }));
  // If the store stops answering, step down by the time that it may have given the lead to another
  // node.
  lead_expiry_.at(start + limits::node_silence_max, [this] { set_leading(false); });
  set_leading(has_lead && !record_.is_draining);

  co_return Result<>();
}

Task<> ClusterNode::report() {
  record_.seen_at = wall_time();
  next_report_ = Clock::now() + limits::node_report_interval;
  const Result<> stored = co_await runs_.committer().commit(
      [&states = runs_.states(), record = record_, leads = leads()](Session& session) {
        session.store().nodes.save(record);
        states.recount_unfinished();
        if (!leads) return;
        states.history().recount();
        remove_lost_nodes(session.store().nodes);
      });
  if (!stored) next_report_ = {};
}

void ClusterNode::set_leading(bool should_lead) {
  if (should_lead == leads()) return;
  if (should_lead) {
    outbox_.emplace(loop_, sessions_, runs_.committer(), queue_);
    next_report_ = {};  // the report recounts the history that the leader prunes
  } else {
    outbox_.reset();
  }
  runs_.committer().enable_periodic_tasks(should_lead);
  handlers_.on_lead(should_lead);
  log::info("This node {}.", should_lead ? "leads the cluster" : "no longer leads");
}

Task<> ClusterNode::catch_up() {
  if (const Result<> done = co_await publisher_.catch_up(); !done)
    log::warn("This node is not up to date yet. {}", done.error().message);
}

// A failure needs no message of its own: the next tick tries again, and reports an outage.
Task<> ClusterNode::check_leases() { std::ignore = co_await runs_.dispatcher().check_leases(); }

void ClusterNode::drain() {
  if (record_.is_draining) return;
  record_.is_draining = true;
  runs_.dispatcher().stop_dispatching();
  consumer_.stop_taking();
  set_leading(false);
  next_report_ = {};
  ticking_.spawn(tick());
}

Task<> ClusterNode::leave() {
  ticking_.cancel();
  broadcast_.flush();
  if (is_server_) {
    // The removal goes through the Committer, so that it comes after any report that is still under
    // way.
    const Result<> removed = co_await runs_.committer().commit(
        [id = record_.id](Session& session) { session.store().nodes.remove(id); });
    if (!removed) log::warn("This node will be listed as lost. {}", removed.error().message);
  }
  // The messages of its runs must reach NATS, or those runs would wait until the leader next checks
  // the work queue.
  co_await with_deadline(loop_, Clock::now() + limits::queue_check_interval,
                         bus_.run<void>(&NatsClient::flush));
}

// Sends one item for each route, so that no message grows past what NATS takes.
void ClusterNode::share(const TrafficReport& report) {
  for (const auto& route : report.routes)
    broadcast_.send(topic::traffic, json_of(TrafficReport{.routes = {route}}));
}

void ClusterNode::receive(const std::string& topic, const Json& content) {
  if (topic == topic::change) {
    catching_up_.spawn(catch_up());
  } else if (topic == topic::event) {
    receive_event(plain_text(content.at(0)), json_to<ServerEvent>(content.at(1)));
  } else if (topic == topic::traffic) {
    handlers_.on_traffic(json_to<TrafficReport>(content));
  } else if (topic == topic::watching) {
    events_.steps_wanted_elsewhere_until = Clock::now() + (4 * limits::node_tick_interval);
  }
}

void ClusterNode::receive_event(const std::string& project_id, const ServerEvent& event) {
  events_.deliver(project_id, event);
  // A run or a gate that starts to wait may have a deadline before the leader's next commit.
  if (leads() && (event.status == "waiting" || event.status == "pending")) runs_.committer().wake();
  const bool concerns_a_worker =
      event.type == ServerEvent::Type::approval ||
      (event.type == ServerEvent::Type::run && event.status == "cancelled");
  if (concerns_a_worker && runs_.dispatcher().is_leased_here(event.run_id.value_or("")))
    checking_leases_.spawn(check_leases());
}

}  // namespace easel
