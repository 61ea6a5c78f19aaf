#include "supervisor/runs/coordinator.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "protocol/questions.h"

namespace easel {

using Status = RunRecord::Status;

Coordinator::Coordinator(EventLoop& loop, Store& store, const Limits& limits, Workers& workers,
                         Define define)
    : store_(store),
      define_(std::move(define)),
      committer_(loop, store),
      snapshots_(store),
      ledger_(store, committer_, events_, limits),
      dispatcher_(loop, store, committer_, ledger_, snapshots_, events_, workers),
      scheduler_(store, committer_, ledger_, snapshots_),
      parts_{loop, store, committer_, ledger_, snapshots_, events_, workers} {}

void Coordinator::start(Scope scope) {
  reads_queues_ = scope == Scope::everything;
  add_chores(scope);
  dispatcher_.hand_out_from(scope == Scope::everything ? 0 : store_.runs.next_serial());
  reload();
}

void Coordinator::join(Scope scope, Dispatcher::Node node) {
  // A command may be all that runs, and its own run may have to be woken.
  committer_.set_doing_chores(scope == Scope::only_new_runs);
  add_chores(scope);
  dispatcher_.act_as(std::move(node));
}

void Coordinator::set_leading(bool leads) {
  reads_queues_ = leads;
  committer_.set_doing_chores(leads);
  if (!leads) return stop_consumers();
  ledger_.recount_history();
  reload();
}

void Coordinator::add_chores(Scope scope) {
  if (scope == Scope::everything) scheduler_.start();
  committer_.add_chore([this] { return ledger_.wake_due_runs(); });
  committer_.add_chore([this] { return ledger_.expire_gates(); });
  committer_.add_chore([this] { return ledger_.prune_history(); });
  committer_.add_chore([this] { return ledger_.prune_changes(); });
}

void Coordinator::reload() {
  snapshots_.forget();
  scheduler_.reload();
  // All reading comes first, so that a fault of the store leaves the consumers as they are.
  std::list<QueueConsumer> consumers;
  for (QueueLink& link : reads_queues_ ? armed_links() : std::vector<QueueLink>()) {
    const auto same = std::ranges::find_if(consumers_, [&](const QueueConsumer& consumer) {
      const QueueLink& old = consumer.link();
      return old.trigger.id == link.trigger.id && old.trigger.saved_at == link.trigger.saved_at &&
             old.environment == link.environment && old.address == link.address;
    });
    if (same != consumers_.end()) {
      consumers.splice(consumers.end(), consumers_, same);
    } else {
      consumers.emplace_back(parts_, std::move(link));
    }
  }
  stop_consumers();
  consumers_ = std::move(consumers);
}

std::vector<QueueLink> Coordinator::armed_links() const {
  std::vector<QueueLink> links;
  for (const Trigger& trigger : store_.triggers.of_project("")) {
    for (const Environment environment : environments) {
      if (!trigger.reads_a_queue() || !armed_target(store_, trigger, environment)) continue;
      if (Result<QueueLink> link = link_of(trigger, environment)) links.push_back(std::move(*link));
    }
  }
  return links;
}

std::vector<QueueLink> Coordinator::open_links() const {
  std::vector<QueueLink> links;
  links.reserve(consumers_.size());
  for (const QueueConsumer& consumer : consumers_) links.push_back(consumer.link());
  return links;
}

void Coordinator::stop_consumers() {
  for (QueueConsumer& consumer : consumers_) consumer.stop();
  consumers_.clear();
}

void Coordinator::wind_down() {
  reads_queues_ = false;
  stop_consumers();
  dispatcher_.stop_handing_out();
  events_.close();
}

Task<> Coordinator::until_all_are_stored() {
  for (const Instant deadline = Clock::now() + limits::cancel_wait_max;
       dispatcher_.has_runs_out() && Clock::now() < deadline;)
    co_await sleep(parts_.loop, Milliseconds(5));
}

Task<> Coordinator::wait_for(std::string run_id, Instant deadline) {
  std::optional<Event> changed;
  const Events::Listener listener(events_, run_id, [&](const std::string&, const Json&) {
    if (changed) changed->set();
  });
  while (Clock::now() < deadline && !events_.is_closed()) {
    const std::optional<RunRecord> run = store_.runs.find(run_id);
    if (!run || run->has_ended() || run->status == Status::waiting) break;
    // Another node's event may be lost.
    const Instant next_look =
        store_.is_shared() ? Clock::now() + limits::queue_check_interval : deadline;
    co_await wait_until(parts_.loop, changed.emplace(parts_.loop), std::min(deadline, next_look));
  }
}

Task<std::string> Coordinator::read_snapshot(std::string id) {
  for (bool has_warned = false;;) {
    try {
      co_return store_.runs.snapshot(id);
    } catch (const StoreOutage& outage) {
      if (!std::exchange(has_warned, true)) log::warn("A run is held up. {}", outage.what());
    }
    co_await sleep(parts_.loop, limits::store_retry_delay);
  }
}

Result<QueueLink> Coordinator::link_of(const Trigger& trigger, Environment environment) const {
  const std::optional<IntegrationRecord> integration =
      store_.integrations.find(text_member(trigger.fields, "integrationId"));
  if (!integration)
    return fail(ErrorCode::not_found, "The trigger's integration no longer exists.");
  const Json definition = define_(*integration, environment);
  Json source = trigger.fields.at("source");
  // On one broker and in one group, a draft would take production's messages.
  const bool shares_broker = environment == Environment::development &&
                             definition == define_(*integration, Environment::production);
  const std::string given = text_member(source, "consumerGroup");
  const bool stands_aside =
      shares_broker && (given.empty() || trigger.is_on(Environment::production));
  source["isOwnGroup"] = given.empty();
  source["consumerGroup"] =
      (given.empty() ? "easel-" + trigger.id : given) + (stands_aside ? "-dev" : "");
  return QueueLink{
      trigger, environment, {{"integration", definition}, {"source", std::move(source)}}};
}

Task<Result<Json>> Coordinator::answer(Environment environment, std::string type, Json question) {
  if (type == question::journal) co_return co_await dispatcher_.store_batch(std::move(question));
  if (type == question::connection) co_return co_await use_connection(std::move(question));
  const bool is_durable = dispatcher_.is_out_here(text_member(question, "runId"));
  const Committer::Job job = [&]() -> Result<Json> {
    if (type == question::gate) return ledger_.open_gate(TRY(asker_of(question)), question);
    if (is_durable) TRY(asker_of(question));
    return type == question::start ? start_for_block(environment, question)
                                   : cancel_for_block(environment, question);
  };
  // A route's caller is told at once that the store fails. A durable run can wait.
  auto committing = is_durable ? committer_.insist(job) : committer_.commit(job);
  co_return co_await committing;
}

Result<RunRecord> Coordinator::asker_of(const Json& question) {
  std::optional<RunRecord> run = dispatcher_.find_unless_fenced_off(text_member(question, "runId"));
  if (run && !run->has_ended()) return std::move(*run);
  return run_is_gone();
}

Result<Json> Coordinator::start_for_block(Environment environment, const Json& question) {
  const std::string& project_id = text_member(question, "projectId");
  const std::optional<Item> target =
      find_startable(store_, project_id, text_member(question, "target"));
  if (!target)
    return fail("the project has no workflow or flow {}", to_text(question.at("target")));
  const bool is_job = target->kind == Kind::custom_block;
  Json start = start_of(question.at("input"), is_job ? "job" : "trigger", "internal");
  if (is_job) start["params"] = member(question, "params");

  // Whether a later run's workflow is switched on counts only when its time has come.
  Item item = *target;
  if (question.contains("runAt")) item.fields.clear();
  const SharedSnapshot snapshot = TRY(snapshots_.of(item, environment));
  const Timestamp run_at = to_timestamp(integer_member(question, "runAt"));
  const RunRecord run =
      TRY(ledger_.create({.project_id = project_id,
                          .environment = environment,
                          .started_by = text_member(question, "startedBy"),
                          .idempotency_key = text_member(question, "idempotencyKey"),
                          .run_key = text_member(question, "runKey"),
                          .is_later = question.contains("runAt"),
                          .attempts_max = integer_member(question, "attemptsMax"),
                          .retry_delay = Milliseconds(integer_member(question, "retryDelayMs")),
                          .wake_at = run_at},
                         *snapshot, start));
  return Json{
      {"id", run.id},
      {"runAt", to_iso(run.has_started() || run.wake_at == Timestamp() ? run_at : run.wake_at)}};
}

Result<Json> Coordinator::cancel_for_block(Environment environment, const Json& question) {
  std::vector<RunRecord> runs = store_.runs.unfinished_with_key(text_member(question, "runKey"));
  std::optional<RunRecord> later = store_.runs.find(to_lower(text_member(question, "id")));
  if (later && later->is_later && !later->has_started() && !later->has_ended())
    runs.push_back(std::move(*later));

  const std::optional<RunRecord> asker = store_.runs.find(text_member(question, "runId"));
  for (const RunRecord& listed : runs) {
    if (listed.project_id != text_member(question, "projectId") ||
        listed.environment != environment)
      continue;
    const bool is_stop = question.contains("runKey");
    if (is_stop && asker && asker->run_key == listed.run_key && listed.serial >= asker->serial)
      continue;
    // Ending one may have moved the next.
    RunRecord run = store_.runs.find(listed.id).value();
    ledger_.cancel(run, "It was stopped by a trigger_workflow block.");
  }
  return Json();
}

Task<Result<Json>> Coordinator::use_connection(Json question) {
  const RunRecord run = CO_TRY(asker_of(question));
  const std::optional<Trigger> trigger = store_.triggers.find(run.trigger_id);
  const std::string& method = text_member(question, "method");
  if (!trigger) co_return Json();  // a retry by hand has no messages
  const QueueLink link = CO_TRY(link_of(*trigger, run.environment));
  if (method == "lag") co_return co_await link.ask(parts_.workers, "lag");
  CO_TRY(co_await settle_messages(
      parts_, link, run.id,
      method == "commit" ? std::nullopt : std::optional(text_member(question, "error"))));
  co_return Json();
}

}  // namespace easel
