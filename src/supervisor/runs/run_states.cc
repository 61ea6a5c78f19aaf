#include "supervisor/runs/run_states.h"

#include <algorithm>

#include "base/id.h"
#include "base/log.h"
#include "base/text.h"

namespace easel {
namespace {

using Status = RunRecord::Status;

// Its row, with the entries of its indexes.
constexpr std::int64_t row_bytes = 800;

std::string denial_reason(const Approval& gate) {
  if (gate.status != Approval::Status::rejected) return fmt::format("denied. {}", gate.comment);
  return fmt::format("rejected by {}{}{}", gate.decided_by, gate.comment.empty() ? "" : ": ",
                     gate.comment);
}

}  // namespace

Json start_of(Json input, const char* kind, const std::string& source) {
  const Json event = {{"id", new_id()}, {"receivedAt", to_iso(wall_time())}, {"source", source}};
  return {{"input", std::move(input)},
          {"trigger", {{"kind", kind}, {"source", source}}},
          {"events", Json::array({event})}};
}

Ledger::Ledger(Store& store, Committer& committer, Events& events, const Limits& limits)
    : store_(store),
      committer_(committer),
      events_(events),
      limits_(limits),
      unfinished_(store.runs.count_unfinished()),
      history_bytes_(store.runs.bytes_of_ended()) {}

Result<RunRecord> Ledger::create(RunRecord run, const Snapshot& snapshot, const Json& start) {
  run.target_id = snapshot.target_id;
  if (std::optional<RunRecord> twin =
          run.idempotency_key.empty() ? std::nullopt : store_.runs.find_twin(run))
    return std::move(*twin);
  if (std::cmp_greater_equal(unfinished_, limits::unfinished_runs_max)) {
    return fail(ErrorCode::unavailable, "{} runs have not ended yet (unfinished_runs_max).",
                limits::unfinished_runs_max);
  }
  pin(run, snapshot);
  run.id = new_id();
  run.serial = store_.runs.next_serial();
  run.created_at = wall_time();
  run.bytes = row_bytes + (run.target_id.empty() ? std::ssize(snapshot.text) : 0);
  store_.runs.add(run);
  store_.journals.put_value(run, "start", start);
  const bool is_due = run.wake_at <= run.created_at;
  move(run, is_due ? Status::queued : Status::waiting, is_due ? Timestamp() : run.wake_at);
  committer_.afterwards([this] { ++unfinished_; });
  return run;
}

void Ledger::pin(RunRecord& run, const Snapshot& snapshot) {
  store_.runs.save_snapshot(snapshot.id, snapshot.text);
  run.snapshot_id = snapshot.id;
  run.kind = snapshot.kind;
  run.name = snapshot.name;
  run.concurrency = snapshot.concurrency;
  run.node_label = snapshot.node_label;
}

void Ledger::repin(RunRecord& run, const Snapshot& snapshot) {
  pin(run, snapshot);
  store_.runs.save_target(run);
}

void Ledger::move(RunRecord& run, Status status, Timestamp wake_at) {
  run.status = status;
  run.wake_at = wake_at;
  if (status == Status::queued) {
    ++run.fence;
    run.is_offered = false;
    if (on_queued) committer_.afterwards([this, run] { on_queued(run); });
  }
  store_.runs.save_progress(run);
  if (status == Status::held) return;
  Json event = {{"type", "run"},
                {"runId", run.id},
                {"env", name_of(run.environment)},
                {"status", run.shown_status()},
                {"by", run.started_by}};
  if (!run.target_id.empty())
    event["target"] = {{"kind", name_of(run.kind)}, {"id", run.target_id}};
  committer_.afterwards([this, project = run.project_id, event = std::move(event)] {
    events_.publish(project, event);
  });
}

void Ledger::cancel(RunRecord& run, const std::string& reason) {
  if (run.status == Status::running) committer_.afterwards([this, run] { on_cancel(run); });
  run.error = run.public_error = reason;
  end(run, Status::cancelled);
}

void Ledger::conclude(RunRecord& run, const Json& report) {
  const std::string& status = text_member(report, "status");
  if (run.has_ended()) return store_.runs.save_progress(run);
  if (status == "waiting") return suspend(run, report);

  run.error = text_member(report, "error");
  run.public_error = text_member(report, "publicError");
  if (status == "succeeded") store_.journals.put_value(run, "output", report.at("output"));
  if (!flag_member(report, "mayRetry") || run.attempt >= run.attempts_max)
    return end(run, parse_enum<Status>(RunRecord::status_names, status).value());

  close_gates(run, Json::array());
  const Milliseconds delay =
      std::min<Milliseconds>(run.retry_delay * (1 << (run.attempt - 1)), limits::attempt_delay_max);
  ++run.attempt;
  ++run.generation;
  run.time_used = {};
  move(run, Status::waiting, wall_time() + delay);
}

void Ledger::suspend(RunRecord& run, const Json& report) {
  const Json& awaited = member(report, "approvalIds");
  // An answer may have crossed with the report.
  const bool has_answer = std::ranges::any_of(awaited, [&](const Json& id) {
    return store_.approvals.find(plain_text(id)).value().status != Approval::Status::pending;
  });
  const Timestamp wake_at = to_timestamp(integer_member(report, "wakeAt"));
  if (has_answer || (wake_at != Timestamp() && wake_at <= wall_time()))
    return move(run, Status::queued);
  close_gates(run, awaited);
  move(run, Status::waiting, wake_at);
}

void Ledger::end(RunRecord& run, Status status) {
  run.ended_at = wall_time();
  move(run, status);
  close_gates(run, Json::array());
  for (const Runs::Lane lane : {Runs::Lane::target, Runs::Lane::trigger}) {
    if (lane == Runs::Lane::target ? run.target_id.empty() : run.trigger_id.empty()) continue;
    if (std::optional<RunRecord> next = store_.runs.first_held(lane, run))
      move(*next, Status::queued);
  }
  committer_.afterwards(
      [this, bytes = run.bytes, environment = run.environment, shown = run.shown_status()] {
        --unfinished_;
        ++ended_[{environment, std::string(shown)}];
        history_bytes_ += bytes;
      });
}

Json Ledger::open_gate(const RunRecord& run, const Json& question) {
  std::optional<Approval> gate = store_.approvals.find_gate(run.id, text_member(question, "step"));
  if (!gate) {
    gate = {.id = new_id(),
            .project_id = run.project_id,
            .kind = "gate",
            .message = text_member(question, "message"),
            .request = {{"key", question.at("key")},
                        {"editable", question.at("editable")},
                        {"kind", name_of(run.kind)},
                        {"name", run.name}},
            .requested_by = run.started_by,
            .created_at = wall_time(),
            .deadline = wall_time() + Milliseconds(integer_member(question, "timeoutMs")),
            .environment = std::string(name_of(run.environment)),
            .run_id = run.id,
            .step = text_member(question, "step")};
    announce(*gate);
  }
  return {{"id", gate->id},
          {"status", gate->status_name()},
          {"text", gate->approved_text},
          {"reason", denial_reason(*gate)}};
}

void Ledger::settle_gate(const Approval& gate) {
  announce(gate);
  RunRecord run = store_.runs.find(gate.run_id).value();
  if (run.status == Status::waiting) move(run, Status::queued);
  if (run.status == Status::running)
    committer_.afterwards([this, run, id = gate.id] { on_answer(run, id); });
}

void Ledger::close_gates(const RunRecord& run, const Json& kept_ids) {
  for (Approval& gate : store_.approvals.pending_gates(run.id)) {
    if (std::ranges::count(kept_ids, Json(gate.id)) > 0) continue;
    gate.close(Approval::Status::lapsed, "The run no longer waits for it.");
    announce(gate);
  }
}

void Ledger::announce(const Approval& gate) {
  store_.approvals.save(gate);
  committer_.afterwards([this, project = gate.project_id, event = gate.to_event()] {
    events_.publish(project, event);
  });
}

std::optional<Timestamp> Ledger::wake_due_runs() {
  for (RunRecord& run : store_.runs.due(wall_time(), limits::rows_per_commit_max))
    move(run, Status::queued);
  return store_.runs.next_wake();
}

std::optional<Timestamp> Ledger::expire_gates() {
  for (std::size_t count = 0;; ++count) {
    std::optional<Approval> gate = store_.approvals.most_urgent_gate();
    if (!gate) return std::nullopt;
    if (gate->deadline > wall_time() || count == limits::rows_per_commit_max) return gate->deadline;
    gate->expire();
    settle_gate(*gate);
  }
}

std::optional<Timestamp> Ledger::prune_history() {
  const auto bytes_max = static_cast<std::int64_t>(limits_.history_mb * limits::mib);
  const Timestamp now = wall_time();
  std::int64_t freed = 0;
  std::size_t count = 0;
  for (; count < limits::rows_per_commit_max; ++count) {
    const std::optional<RunRecord> oldest = store_.runs.oldest_prunable();
    if (!oldest) break;
    const Milliseconds age = now - oldest->ended_at;
    // Whoever waits for a run must still find it, even one that is larger than the whole limit.
    const bool is_surplus =
        history_bytes_ - freed > bytes_max &&
        (age > limits::history_grace || history_bytes_ - freed - oldest->bytes > bytes_max / 2);
    if (!is_surplus && age <= std::chrono::days(limits_.history_days)) break;
    store_.runs.remove(*oldest);
    freed += oldest->bytes;
  }
  if (count > 0) committer_.afterwards([this, freed] { history_bytes_ -= freed; });
  return count == limits::rows_per_commit_max ? std::optional(now) : std::nullopt;
}

std::optional<Timestamp> Ledger::prune_changes() {
  if (Clock::now() < changes_prune_due_) return std::nullopt;
  const Timestamp now = wall_time();
  const std::size_t count = store_.approvals.prune_changes(
      now - std::chrono::days(limits_.history_days), limits::rows_per_commit_max);
  if (count == limits::rows_per_commit_max) return now;
  changes_prune_due_ = Clock::now() + limits::changes_prune_interval;
  return std::nullopt;
}

}  // namespace easel
