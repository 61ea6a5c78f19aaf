#pragma once

#include "model/routes/traffic.h"
#include "protocol/definitions.h"
#include "protocol/durable_runs.h"
#include "protocol/rpc.h"

namespace easel {

struct ReadSnapshot {
  using Reply = Encoded<CompiledSnapshot>;

  std::string id;

  EASEL_MEMBERS(id)
};

struct ReadRun {
  using Reply = Encoded<RunContent>;

  std::string run_id;

  EASEL_MEMBERS(run_id)
};

// It is answered once the batch is on disk.
struct AppendJournal {
  using Reply = void;

  std::string run_id;
  JournalBatch batch;
  Milliseconds time_used{};

  EASEL_MEMBERS(run_id, batch, time_used)
};

struct GateState {
  std::string approval_id;
  bool is_pending = true;
  bool is_approved = false;
  std::string text;    // where the approver replaced the message
  std::string reason;  // why it was not approved

  EASEL_MEMBERS(approval_id, is_pending, is_approved, text, reason)
};

// Opens the gate, unless this step has opened it before.
struct OpenGate {
  using Reply = GateState;

  std::string run_id;
  std::string step;
  std::string key;
  std::string message;
  Milliseconds timeout{};
  bool is_editable = false;
  std::string context;
  std::string label;

  EASEL_MEMBERS(run_id, step, key, message, timeout, is_editable, context, label)
};

struct WaitState {
  std::string wait_id;
  bool is_pending = true;
  Result<std::string> data;  // as JSON text, or why the awaited run has failed

  EASEL_MEMBERS(wait_id, is_pending, data)
};

// Has a step wait for an event or for the end of another run, unless it does already.
struct OpenWait {
  using Reply = WaitState;

  std::string run_id;
  std::string step;
  std::string event_key;
  std::string awaited_run_id;
  // No later event is for this wait. The epoch stands for none.
  Timestamp deadline;

  EASEL_MEMBERS(run_id, step, event_key, awaited_run_id, deadline)
};

// The same for a route. It is answered within seconds, and pending unless that run has ended.
struct AwaitRun {
  using Reply = WaitState;

  std::string awaited_run_id;

  EASEL_MEMBERS(awaited_run_id)
};

// It is answered once the event is on disk.
struct SendEvent {
  using Reply = void;

  std::string project_id;
  std::string run_id;  // of the run that asks
  std::string key;
  std::string data;  // as JSON text
  std::string idempotency_key;

  EASEL_MEMBERS(project_id, run_id, key, data, idempotency_key)
};

// Journals store it.
struct StartedRun {
  std::string id;
  Timestamp run_at;

  EASEL_MEMBERS(id, run_at)
};

// It is answered once the new run is on disk.
struct StartRun {
  using Reply = StartedRun;

  std::string project_id;
  std::string run_id;  // of the run that asks
  std::string started_by;
  std::string target;  // a workflow's or a flow's id or name, or a custom block's type
  Json input;
  Json params;  // for a custom block
  std::string idempotency_key;
  std::string run_key;
  std::optional<Timestamp> run_at;
  std::int64_t attempts_max = 1;
  Milliseconds retry_delay{};
  // Of a route that asks. After it, the caller has been told of a failure, so no run may start.
  std::optional<Timestamp> deadline;
  bool is_key_given = false;  // by a user, and not made by the step
  std::string concurrency_key;

  EASEL_MEMBERS(project_id, run_id, started_by, target, input, params, idempotency_key, run_key,
                run_at, attempts_max, retry_delay, deadline, is_key_given, concurrency_key)
};

// Cancels a run whose start is still to come.
struct CancelLaterRun {
  using Reply = void;

  std::string project_id;
  std::string run_id;  // of the run that asks
  std::string later_run_id;

  EASEL_MEMBERS(project_id, run_id, later_run_id)
};

// Cancels the runs with this key, but not the one that asks or any that came after it.
struct StopRuns {
  using Reply = void;

  std::string project_id;
  std::string run_id;  // of the run that asks
  std::string run_key;

  EASEL_MEMBERS(project_id, run_id, run_key)
};

// A script's `trigger.connection.commit()`, or with an error its `moveToDLQ()`.
struct SettleMessages {
  using Reply = void;

  std::string run_id;
  std::optional<std::string> error;

  EASEL_MEMBERS(run_id, error)
};

// A script's `trigger.connection.lag()`.
struct ReadLag {
  using Reply = std::optional<std::int64_t>;

  std::string run_id;

  EASEL_MEMBERS(run_id)
};

struct SendTelegram {
  using Reply = void;

  std::string text;

  EASEL_MEMBERS(text)
};

// A failure that no block took.
struct ReportFailure {
  using Reply = void;

  std::string project_id;
  Kind kind = Kind::route;
  std::string item_id;
  std::string run_id;
  std::string request_id;
  Error error;

  EASEL_MEMBERS(project_id, kind, item_id, run_id, request_id, error)
};

struct ReportRecordings {
  using Reply = void;

  std::vector<RecordedRequest> requests;

  EASEL_MEMBERS(requests)
};

struct ReportTraffic {
  using Reply = void;

  TrafficReport traffic;

  EASEL_MEMBERS(traffic)
};

// Every message that a worker sends.
using ToSupervisor =
    MessageList<ReadSnapshot, ReadRun, AppendJournal, OpenGate, OpenWait, AwaitRun, SendEvent,
                StartRun, CancelLaterRun, StopRuns, SettleMessages, ReadLag, SendTelegram,
                ReportFailure, ReportRecordings, ReportTraffic>;

}  // namespace easel
