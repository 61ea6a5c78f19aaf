#include "runs/dispatcher.h"

#include "base/log.h"
#include "journal/entry.h"
#include "worker/protocol.h"

namespace easel {

using Status = RunRecord::Status;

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

void Dispatcher::start(std::int64_t first_serial) {
  first_serial_ = first_serial;
  store_.runs.queue_running();
  committer_.add_chore([this] { return ledger_.wake_due_runs(); });
  committer_.add_chore([this] { return ledger_.expire_gates(); });
  committer_.add_chore([this] { return hand_out(); });
  committer_.add_chore([this] { return ledger_.prune_history(); });
  committer_.add_chore([this] { return ledger_.prune_changes(); });
  committer_.poke();
}

void Dispatcher::blame(const std::string& run_id) {
  if (const auto found = out_.find(run_id); found != out_.end()) found->second = true;
}

std::optional<Timestamp> Dispatcher::hand_out() {
  for (const Environment environment : {Environment::production, Environment::development}) {
    const std::size_t room = is_stopping_ ? 0 : limits::durable_runs_max - counts_[environment];
    for (RunRecord& run : store_.runs.queued(environment, first_serial_, room)) {
      // Its last stay has been stored in this very commit, and is not yet over here.
      if (out_.contains(run.id) || !admit(run)) {
        committer_.poke();
        continue;
      }
      ledger_.move(run, Status::running);
      committer_.afterwards([this, run = std::move(run)] { escorts_.spawn(escort(run)); });
    }
  }
  return std::nullopt;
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
    ledger_.repin(run, **snapshot);
  }
  if ((run.concurrency > 0 &&
       store_.runs.count_started(Runs::Lane::target, run) >= run.concurrency) ||
      (run.follows_trigger && store_.runs.count_started(Runs::Lane::trigger, run) > 0)) {
    ledger_.move(run, Status::held);
    return false;
  }
  run.started_at = wall_time();
  return true;
}

Task<> Dispatcher::escort(RunRecord run) {
  out_[run.id] = false;
  ++counts_[run.environment];
  Result<Json> report;
  try {
    report = co_await workers_.ask(run.environment, message::run, order_for(run));
  } catch (const std::exception& error) {
    report = Json{{"status", "failed"},
                  {"error", error.what()},
                  {"publicError", "The run could not be read."}};
  }
  // A worker that cannot even start must not be asked without pause.
  if (!report && !is_stopping_) co_await sleep(loop_, limits::worker_restart_delay);

  const Result<Json> stored = co_await committer_.insist([&]() -> Result<Json> {
    std::optional<RunRecord> current = store_.runs.find(run.id);
    if (!current) return Json();
    if (report) take_batch(*current, *report);
    ledger_.conclude(*current, report ? *report : report_of_loss(*current, report.error()));
    return Json();
  });
  if (!stored)
    log::error("The end of the run {} was not stored: {}", run.id, stored.error().message);
  if (counts_[run.environment]-- == limits::durable_runs_max) committer_.poke();
  out_.erase(run.id);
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

Json Dispatcher::report_of_loss(RunRecord& run, const Error& loss) const {
  if (out_.at(run.id)) ++run.crashes;
  if (run.crashes < limits::run_crashes_max)
    return {{"status", "waiting"}, {"wakeAt", to_number(wall_time())}};
  const std::string error = fmt::format(
      "The run brought its worker down {} times (run_crashes_max). {}", run.crashes, loss.message);
  return {{"status", "failed"}, {"error", error}, {"publicError", error}};
}

Task<Result<Json>> Dispatcher::store_batch(Json question) {
  const Json has_ended = CO_TRY(co_await committer_.insist([&]() -> Result<Json> {
    RunRecord run = store_.runs.find(text_member(question, "runId")).value();
    take_batch(run, question);
    store_.runs.save_progress(run);
    return run.has_ended();
  }));
  co_return has_ended == true ? fail(ErrorCode::conflict, "The run has been cancelled.")
                              : Result<Json>();
}

void Dispatcher::take_batch(RunRecord& run, const Json& message) {
  run.time_used = Milliseconds(integer_member(message, "timeUsedMs"));
  const std::string& batch = text_member(message, "batch");
  if (batch.empty()) return;
  store_.journals.append(run, batch);
  if (events_.count_step_listeners() == 0) return;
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
