#include "supervisor/runs/dispatcher.h"

#include "base/log.h"
#include "model/journal/entry.h"
#include "supervisor/runs/admission.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// A longer journal may still be in a worker's memory.
constexpr std::int64_t inline_batches_max = 4;

// The encoded RunOrder. It fails if the run cannot be read.
Result<std::string> read_order(Session& session, const RunRecord& run) {
  RunOrder order{.id = run.id,
                 .project_id = run.project_id,
                 .snapshot_id = run.snapshot_id,
                 .generation = run.generation,
                 .attempt = run.attempt,
                 .time_used = run.time_used,
                 .batches = run.batches,
                 .step_count = run.step_count};
  // Only a small run is read here, since reading a large one would hold up the commits of all
  // others.
  if (run.batches <= inline_batches_max &&
      std::cmp_less_equal(run.bytes, limits::inline_run_bytes_max))
    order.content = TRY(content_of(session.store(), run));
  return ToWorker::encode(order);
}

void store_batch(Session& session, RunRecord& run, const JournalBatch& batch, bool tells_steps) {
  if (batch.is_empty()) return;
  session.store().journals.append(run, batch);
  if (!tells_steps) return;

  const auto tell = [&](const StepRow& row, StepStatus status) {
    session.publish(run.project_id, {.type = ServerEvent::Type::step,
                                     .run_id = run.id,
                                     .key = row.key(),
                                     .status = std::string(name_of(status))});
  };
  for (const auto& [page, rows] : batch.rows_by_page) {
    for (const StepRow& row : unpack_rows(rows)) {
      if (row.is_first && row.status != StepStatus::running) tell(row, StepStatus::running);
      tell(row, row.status);
    }
  }
}

// What the store says of the runs that a node has.
struct NodeRuns {
  std::map<std::string, std::int64_t> fences;  // of those that have not ended
  std::vector<std::pair<std::string, std::string>>
      settled_gates;  // each a run's id, and a gate's or a wait's
};

NodeRuns read_node_runs(Session& session) {
  const std::string& node = session.server().node_id;
  // A node that has not polled for longer than this has lost its runs, so older answers do not
  // matter.
  const Timestamp since = wall_time() - limits::store_wait_max - limits::node_silence_max;
  NodeRuns runs{.settled_gates = session.store().approvals.answered_on_node(node, since)};
  std::ranges::move(session.store().run_waits.answered_on_node(node, since),
                    std::back_inserter(runs.settled_gates));
  for (const RunRecord& run : session.store().runs.on_node(node)) {
    if (!run.has_ended()) runs.fences[run.id] = run.fence;
  }
  return runs;
}

}  // namespace

Result<RunContent> content_of(Store& store, const RunRecord& run) {
  return RunContent{TRY(store.journals.start(run)), run.batches == 0
                                                        ? std::vector<Batches>(run.generation + 1)
                                                        : TRY(store.journals.read(run))};
}

Failure run_is_gone() {
  return fail(ErrorCode::conflict, "The run has been cancelled, or has gone to another node.");
}

Dispatcher::Dispatcher(EventLoop& loop, const ServerInfo& server, Sessions& sessions,
                       Committer& committer, RunStates& states, Events& events, Workers& workers)
    : loop_(loop),
      server_(server),
      sessions_(sessions),
      committer_(committer),
      states_(states),
      events_(events),
      workers_(workers) {
  states.on_cancel = [this](const RunRecord& run) {
    workers_.notify(run.environment, CancelRun{run.id});
  };
  states.on_answer = [this](const RunRecord& run, const std::string& awaited_id) {
    workers_.notify(run.environment, WakeRun{run.id, awaited_id});
  };
}

void Dispatcher::dispatch_from(std::int64_t first_serial) {
  committer_.add_periodic_task(
      [this, first_serial](Session& session) { return lease_queued(session, first_serial); });
  committer_.wake();
}

std::size_t Dispatcher::room(Environment environment) const {
  const ClusterSettings& cluster = server_.config.cluster;
  const std::size_t leases_max = cluster.is_on() ? cluster.runs_max : limits::durable_runs_max;
  return is_stopping_ ? 0 : leases_max - std::min(leases_max, leases_.count(environment));
}

bool Dispatcher::has_leases() const {
  return leases_.count(Environment::development) + leases_.count(Environment::production) > 0;
}

bool Dispatcher::is_leased(Session& session, const RunRecord& run) const {
  if (is_leased_here(run.id)) return true;
  return !run.node.empty() && run.node != server_.node_id &&
         session.store().nodes.is_present(run.node);
}

void Dispatcher::blame(const std::string& run_id) {
  leases_.update(run_id, [](Lease& lease) { lease.has_crashed_worker = true; });
}

std::optional<Timestamp> Dispatcher::lease_queued(Session& session, std::int64_t first_serial) {
  bool is_done = true;
  for (const Environment environment : {Environment::production, Environment::development}) {
    const std::size_t free = room(environment);
    std::vector<RunRecord> oldest = session.store().runs.queued(environment, first_serial, free);
    const bool is_full = oldest.size() == free && !is_stopping_;
    Counts counts = is_full ? leases_.count_by_target(environment) : Counts();
    is_done = lease_all(session, std::move(oldest), counts) && is_done;
    if (is_full) is_done = lease_shares(session, environment, first_serial, counts, {}) && is_done;
  }
  return is_done ? std::nullopt : std::optional(wall_time());
}

void Dispatcher::lease_shares(Session& session, Environment environment, const Labels& labels) {
  if (is_stopping_) return;
  Counts counts = leases_.count_by_target(environment);
  lease_shares(session, environment, 0, counts, labels);
}

bool Dispatcher::lease_shares(Session& session, Environment environment, std::int64_t first_serial,
                              Counts& counts, const Labels& labels) {
  Runs& runs = session.store().runs;
  const std::vector<std::string> targets = runs.queued_targets(environment);
  for (const std::string& target : targets) counts.try_emplace(target);
  const std::size_t share =
      std::max<std::size_t>(1, limits::durable_runs_max / std::max<std::size_t>(1, counts.size()));
  bool are_all_sent = true;
  for (const std::string& target : targets) {
    if (counts[target] >= share) continue;
    std::vector<RunRecord> next =
        runs.queued_of(target, environment, first_serial, share - counts[target]);
    std::erase_if(next, [&](const RunRecord& run) {
      return !labels.empty() && !labels.contains(run.node_label);
    });
    are_all_sent = lease_all(session, std::move(next), counts) && are_all_sent;
  }
  return are_all_sent;
}

bool Dispatcher::lease_all(Session& session, std::vector<RunRecord> runs, Counts& counts) {
  bool are_all_sent = true;
  for (RunRecord& run : runs) {
    // The run's last lease may have ended in this very commit, which `leases_` does not show yet.
    const bool must_wait = is_leased_here(run.id);
    const bool is_sent = must_wait ? false : lease(session, run);
    if (is_sent) ++counts[run.target_id];
    are_all_sent = are_all_sent && is_sent;
  }
  return are_all_sent;
}

bool Dispatcher::lease(Session& session, RunRecord& run) {
  if (!admit(session, states_, run)) return false;
  ++run.fence;
  run.node = server_.node_id;
  states_.move(run, Status::running);
  session.afterwards([this, run, order = read_order(session, run)]() mutable {
    executing_.spawn(execute(run, std::move(order)));
  });
  return true;
}

void Dispatcher::take_back(Session& session, RunRecord& run) {
  ++run.fence;
  run.node.clear();
  if (run.status == Status::running) return states_.move(run, Status::queued);
  session.store().runs.save_progress(run);
}

Task<> Dispatcher::execute(RunRecord run, Result<std::string> order) {
  leases_.add(run.id, {run.environment, run.target_id, run.fence, run.batches});
  // A failure in place of a report is no fault of the run's, which will be tried again.
  Result<RunReport> report;
  if (order) {
    report = co_await await_reply<RunReport>(
        workers_.carry_out(run.environment, run.id, std::move(*order)));
  } else if (order.error().code == ErrorCode::unavailable) {
    report = Failure(order.error());
  } else {
    report =
        RunReport{.error = order.error().message, .public_error = "The run could not be read."};
  }
  // Pause, so that a worker that cannot even start is not asked in a tight loop.
  if (!report && !is_stopping_) co_await sleep(loop_, limits::worker_restart_delay);

  const Result<> stored = co_await committer_.commit_with_retries(
      [this, id = run.id, report = std::move(report), tells_steps = events_.are_steps_wanted()](
          Session& session) { end_lease(session, id, report, tells_steps); });
  if (!stored)
    log::error("The end of the run {} was not stored: {}", run.id, stored.error().message);
  // If all slots were taken, the last commit may have left a run queued that can start now.
  const bool was_full = room(run.environment) == 0;
  leases_.remove(run.id);
  if (was_full) committer_.wake();
  if (on_lease_ended) on_lease_ended(run.id);
}

void Dispatcher::end_lease(Session& session, const std::string& run_id,
                           const Result<RunReport>& report, bool tells_steps) {
  std::optional<RunRecord> run = find_unless_fenced_off(session, run_id);
  if (!run) return;
  ++run->fence;
  run->node.clear();
  if (!report) return states_.conclude(*run, report_of_loss(*run, report.error()));
  run->time_used = report->time_used;
  store_batch(session, *run, report->batch, tells_steps);
  states_.conclude(*run, *report);
}

std::optional<RunRecord> Dispatcher::find_unless_fenced_off(Session& session,
                                                            const std::string& run_id) const {
  const std::optional<Lease> lease = leases_.find(run_id);
  std::optional<RunRecord> run = session.store().runs.find(run_id);
  return run && lease && run->fence == lease->fence ? run : std::nullopt;
}

RunReport Dispatcher::report_of_loss(RunRecord& run, const Error& loss) const {
  if (leases_.find(run.id).value().has_crashed_worker) ++run.crashes;
  if (run.crashes < limits::run_crashes_max)
    return {.status = RunReport::Status::waiting, .wake_at = wall_time()};
  const std::string error = fmt::format(
      "The run brought its worker down {} times (run_crashes_max). {}", run.crashes, loss.message);
  return {.error = error, .public_error = error};
}

Task<Result<>> Dispatcher::check_leases() {
  // The leases are listed before the store is read, since its answer says nothing of a lease that
  // begins later.
  const std::map<std::string, Lease> checked = leases_.all();
  if (checked.empty()) co_return Result<>();
  const NodeRuns stored = CO_TRY(co_await sessions_.read(read_node_runs));

  for (const auto& [id, lease] : checked) {
    const std::optional<Lease> present = leases_.find(id);
    const bool goes_on = stored.fences.contains(id) && stored.fences.at(id) == lease.fence;
    if (!goes_on && present && present->fence == lease.fence)
      workers_.notify(lease.environment, CancelRun{id});
  }
  for (const auto& [id, gate] : stored.settled_gates) {
    const std::optional<Lease> lease = leases_.find(id);
    if (!lease || lease->woken_gates.contains(gate)) continue;
    leases_.update(id, [&](Lease& woken) { woken.woken_gates.insert(gate); });
    workers_.notify(lease->environment, WakeRun{id, gate});
  }
  co_return Result<>();
}

Task<Result<>> Dispatcher::append_journal(AppendJournal request) {
  auto store = [this, request = std::move(request),
                tells_steps = events_.are_steps_wanted()](Session& session) {
    std::optional<RunRecord> run = find_unless_fenced_off(session, request.run_id);
    const std::optional<Lease> lease = leases_.find(request.run_id);
    if (!run || !lease) return false;
    // A worker sends one batch at a time. So if the store has one more than the lease knows of,
    // this batch was stored by an earlier try.
    if (run->batches == lease->batches) {
      run->time_used = request.time_used;
      store_batch(session, *run, request.batch, tells_steps);
    }
    session.store().runs.save_progress(*run);
    session.afterwards([this, id = run->id, count = run->batches] {
      leases_.update(id, [count](Lease& known) { known.batches = count; });
    });
    return !run->has_ended();
  };
  const bool may_go_on = CO_TRY(co_await committer_.commit_with_retries(std::move(store)));
  co_return may_go_on ? Result<>() : run_is_gone();
}

}  // namespace easel
