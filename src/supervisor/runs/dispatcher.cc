#include "supervisor/runs/dispatcher.h"

#include "base/log.h"
#include "model/journal/entry.h"
#include "protocol/protocol.h"

namespace easel {

using Status = RunRecord::Status;

Failure run_is_gone() {
  return fail(ErrorCode::conflict, "The run has been cancelled, or has gone to another node.");
}

Dispatcher::Dispatcher(EventLoop& loop, Store& store, Committer& committer, Ledger& ledger,
                       Snapshots& snapshots, Events& events, Workers& workers)
    : loop_(loop),
      store_(store),
      committer_(committer),
      ledger_(ledger),
      snapshots_(snapshots),
      events_(events),
      workers_(workers) {
  ledger.on_cancel = [this](const RunRecord& run) {
    workers_.notify(run.environment, message::cancel, {{"runId", run.id}});
  };
  ledger.on_answer = [this](const RunRecord& run, const std::string& approval_id) {
    workers_.notify(run.environment, message::wake,
                    {{"runId", run.id}, {"approvalId", approval_id}});
  };
}

void Dispatcher::hand_out_from(std::int64_t first_serial) {
  store_.runs.queue_running();
  committer_.add_chore([this, first_serial] { return hand_out(first_serial); });
  committer_.poke();
}

std::size_t Dispatcher::room(Environment environment) {
  return is_stopping_ ? 0 : node_.runs_max - counts_[environment];
}

bool Dispatcher::is_out(const std::string& run_id) {
  if (is_out_here(run_id)) return true;
  const std::optional<RunRecord> run = store_.runs.find(run_id);
  return run && !run->node.empty() && store_.nodes.is_present(run->node);
}

void Dispatcher::blame(const std::string& run_id) {
  if (const auto found = out_.find(run_id); found != out_.end()) found->second.is_to_blame = true;
}

std::optional<Timestamp> Dispatcher::hand_out(std::int64_t first_serial) {
  for (const Environment environment : {Environment::production, Environment::development}) {
    for (RunRecord& run : store_.runs.queued(environment, first_serial, room(environment))) {
      // Its last stay may have been stored in this very commit, and is then not yet over here.
      if (is_out_here(run.id) || !begin_stay(run)) committer_.poke();
    }
  }
  return std::nullopt;
}

bool Dispatcher::begin_stay(RunRecord& run) {
  if (!admit(run)) return false;
  ++run.fence;
  run.node = node_.id;
  ledger_.move(run, Status::running);
  committer_.afterwards([this, run] { escorts_.spawn(escort(run)); });
  return true;
}

void Dispatcher::take_back(RunRecord& run) {
  ++run.fence;
  run.node.clear();
  if (run.status == Status::running) return ledger_.move(run, Status::queued);
  store_.runs.save_progress(run);
}

bool Dispatcher::admit(RunRecord& run) {
  if (run.has_started()) return true;
  if (run.is_later) {
    const std::optional<Item> item = store_.items.find(run.target_id);
    const Result<SharedSnapshot> snapshot =
        item ? snapshots_.of(*item, run.environment) : fail("Its workflow has been deleted.");
    if (!snapshot) {
      ledger_.cancel(run, "It was skipped. " + snapshot.error().message);
      return false;
    }
    const bool needs_other_nodes = (*snapshot)->node_label != run.node_label;
    ledger_.repin(run, **snapshot);
    if (needs_other_nodes) {
      ledger_.move(run, Status::queued);
      return false;
    }
  }
  if ((run.concurrency > 0 && is_lane_full(Runs::Lane::target, run, run.concurrency)) ||
      (run.follows_trigger && is_lane_full(Runs::Lane::trigger, run, 1))) {
    ledger_.move(run, Status::held);
    return false;
  }
  run.started_at = wall_time();
  return true;
}

// Nodes get their runs in any order, so each leaves room for those that came earlier.
bool Dispatcher::is_lane_full(Runs::Lane lane, const RunRecord& run, std::int64_t width) {
  const std::int64_t ahead = store_.is_shared() ? store_.runs.count_ahead(lane, run, width) : 0;
  return store_.runs.count_started(lane, run) + ahead >= width;
}

Task<> Dispatcher::escort(RunRecord run) {
  out_[run.id] = {run.environment, run.fence, run.batches};
  ++counts_[run.environment];
  const Result<Json> report = co_await carry(run);
  // A worker that cannot even start must not be asked without pause.
  if (!report && !is_stopping_) co_await sleep(loop_, limits::worker_restart_delay);

  const Result<Json> stored = co_await committer_.insist([&] {
    end_stay(run.id, report);
    return Result<Json>();
  });
  if (!stored)
    log::error("The end of the run {} was not stored: {}", run.id, stored.error().message);
  if (counts_[run.environment]-- == node_.runs_max) committer_.poke();
  out_.erase(run.id);
  if (on_stay_ended) on_stay_ended(run.id);
}

// A failure is no fault of the run's, which will be tried again.
Task<Result<Json>> Dispatcher::carry(RunRecord run) {
  try {
    co_return co_await workers_.ask(run.environment, message::run, order_for(run));
  } catch (const StoreOutage& outage) {
    co_return fail("{}", outage.what());
  } catch (const std::exception& error) {
    co_return Json{{"status", "failed"},
                   {"error", error.what()},
                   {"publicError", "The run could not be read."}};
  }
}

Json Dispatcher::order_for(const RunRecord& run) {
  return {{"id", run.id},
          {"projectId", run.project_id},
          {"snapshotId", run.snapshot_id},
          {"attempt", run.attempt},
          {"timeUsedMs", run.time_used.count()},
          {"start", store_.journals.value(run, "start")},
          {"journals", store_.journals.read(run)}};
}

void Dispatcher::end_stay(const std::string& run_id, const Result<Json>& report) {
  std::optional<RunRecord> run = find_unless_fenced_off(run_id);
  if (!run) return;
  if (report) take_batch(*run, *report);
  ++run->fence;
  run->node.clear();
  ledger_.conclude(*run, report ? *report : report_of_loss(*run, report.error()));
}

std::optional<RunRecord> Dispatcher::find_unless_fenced_off(const std::string& run_id) {
  std::optional<RunRecord> run = store_.runs.find(run_id);
  const auto stay = out_.find(run_id);
  const bool is_ours = run && stay != out_.end() && run->fence == stay->second.fence;
  return is_ours ? run : std::nullopt;
}

Json Dispatcher::report_of_loss(RunRecord& run, const Error& loss) const {
  if (out_.at(run.id).is_to_blame) ++run.crashes;
  if (run.crashes < limits::run_crashes_max)
    return {{"status", "waiting"}, {"wakeAt", to_number(wall_time())}};
  const std::string error = fmt::format(
      "The run brought its worker down {} times (run_crashes_max). {}", run.crashes, loss.message);
  return {{"status", "failed"}, {"error", error}, {"publicError", error}};
}

void Dispatcher::review_stays() {
  if (out_.empty()) return;
  std::set<std::string> going_on;
  for (const RunRecord& run : store_.runs.on_node(node_.id)) {
    if (is_out_here(run.id) && out_.at(run.id).fence == run.fence && !run.has_ended())
      going_on.insert(run.id);
  }
  for (const auto& [id, stay] : out_) {
    if (!going_on.contains(id)) workers_.notify(stay.environment, message::cancel, {{"runId", id}});
  }
  // A node that has looked away for longer has lost its runs.
  const Timestamp since = wall_time() - limits::store_wait_max - limits::node_silence_max;
  for (const auto& [id, gate] : store_.approvals.answered_on_node(node_.id, since)) {
    if (going_on.contains(id) && out_.at(id).answered_gates.insert(gate).second)
      workers_.notify(out_.at(id).environment, message::wake,
                      {{"runId", id}, {"approvalId", gate}});
  }
}

Task<Result<Json>> Dispatcher::store_batch(Json question) {
  const Json may_go_on = CO_TRY(co_await committer_.insist([&]() -> Result<Json> {
    std::optional<RunRecord> run = find_unless_fenced_off(text_member(question, "runId"));
    if (!run) return false;
    // A worker sends one at a time, so one more than is known is this very one.
    if (run->batches == out_.at(run->id).batches) take_batch(*run, question);
    store_.runs.save_progress(*run);
    committer_.afterwards(
        [this, id = run->id, count = run->batches] { out_.at(id).batches = count; });
    return !run->has_ended();
  }));
  if (may_go_on == true) co_return Json();
  co_return run_is_gone();
}

void Dispatcher::take_batch(RunRecord& run, const Json& message) {
  run.time_used = Milliseconds(integer_member(message, "timeUsedMs"));
  const std::string& batch = text_member(message, "batch");
  if (batch.empty()) return;
  store_.journals.append(run, batch);
  if (!events_.are_steps_wanted()) return;
  for (const Entry& entry : unpack(batch)) {
    if (!entry.facts.contains("key")) continue;
    Json event = {{"type", "step"},
                  {"runId", run.id},
                  {"key", entry.facts.at("key")},
                  {"status", entry.facts.value("status", "running")}};
    committer_.afterwards([this, project = run.project_id, event = std::move(event)] {
      events_.publish(project, event);
    });
  }
}

}  // namespace easel
