#include "worker/runs/durable_run.h"

#include <algorithm>
#include <functional>
#include <set>

#include "base/json_struct.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/flow.h"

namespace easel {
namespace {

std::size_t bytes_in(const std::vector<std::string>& batches) {
  std::size_t bytes = 0;
  for (const std::string& batch : batches) bytes += batch.size();
  return bytes;
}

// Commit first: a message must not be settled by work that a crash could take back.
Task<Result<Value>> ask_connection(Run& run, std::string method, std::vector<Value> arguments) {
  co_await run.journal()->commit();
  if (method == "lag") {
    const std::optional<std::int64_t> lag = CO_TRY(co_await run.runtime().ask(ReadLag{run.id()}));
    co_return lag ? Value::of(*lag) : Value::null();
  }
  SettleMessages request{run.id()};
  if (method != "commit")
    request.error =
        arguments.empty() ? "" : run.mask().apply(CO_TRY(run.realm().to_text(arguments[0])));
  CO_TRY(co_await run.runtime().ask(request));
  co_return Value::null();
}

// Where a start's input, or its `trigger`, has the bytes of queue messages as base64.
Json binary_paths(const RunStart& start, bool is_for_trigger) {
  Json paths = Json::array();
  for (const auto& [index, fields] : start.binary) {
    Json path = is_for_trigger ? Json::array({"data", index, "data"}) : Json::array();
    if (!is_for_trigger && start.events.size() > 1) path.push_back(index);
    if (!fields.is_array()) {
      paths.push_back(std::move(path));
      continue;
    }
    for (const Json& field : fields) paths.emplace_back(path).push_back(field);
  }
  return paths;
}

}  // namespace

Json describe_trigger(const RunOrder& order) {
  const Json& input = order.start.input;
  const std::vector<Json>& events = order.start.events;
  Json trigger = json_of(order.start.trigger);
  merge_members(trigger, {{"reply", "async"}, {"id", order.id}, {"data", Json::array()}});
  for (std::size_t i = 0; i < events.size(); ++i)
    trigger["data"].push_back(
        {{"data", events.size() == 1 ? input : input.at(i)}, {"meta", events[i]}});
  trigger["meta"] = {{"batchId", order.id},
                     {"size", events.size()},
                     {"attempt", order.attempt},
                     {"firstReceivedAt", member(events.front(), "receivedAt")},
                     {"lastReceivedAt", member(events.back(), "receivedAt")}};
  return trigger;
}

Task<Result<Value>> run_from_start(Run& run, Value params) {
  Frame frame{run.plan(), std::move(params)};
  Value input = run.exchange().body;
  if (rules_of(frame.plan.kind).is_dag)
    co_return co_await run_flow(run, std::move(frame), std::move(input));
  CanvasEnd end = CO_TRY(co_await run_canvas(run, std::move(frame), std::move(input)));
  if (end.is_failure()) co_return Failure(std::move(*end.handled));
  co_return std::move(end.output);
}

DurableRun::DurableRun(Runtime& runtime, RunSetup setup, RunOrder order)
    : runtime_(runtime),
      order_(std::move(order)),
      timeout_(setup.timeout),
      writer_(runtime.loop(), std::bind_front(&DurableRun::send, this), bytes_in(order_.batches)),
      deadline_(runtime.loop()),
      slow_commit_(runtime.loop()),
      ended_(runtime.loop()) {
  setup.id = order_.id;
  setup.timeout -= order_.time_used;
  setup.exchange.request.target = setup.plan->id;
  setup.exchange.body = Value::of(order_.start.input);
  run_.emplace(runtime, std::move(setup));
}

Task<RunReport> DurableRun::execute() {
  if (const Result<> prepared = prepare(); prepared) {
    watch_deadline();
    Started<bool> work(execute_and_report(), ended_);
    co_await ended_;
    journal_->close();
    if (report_ && report_->status == RunReport::Status::cancelled)
      std::ignore = run_->realm().abort(run_->scope().value());
    work.take();  // throws what it threw
  } else {
    end_with(report_of(prepared.error()));
  }
  deadline_.cancel();
  order_.time_used = time_used();
  connection_.reset();
  run_.reset();
  report_->batch = co_await writer_.finish();
  report_->time_used = order_.time_used;
  co_return std::move(*report_);
}

Result<> DurableRun::prepare() {
  Run& run = *run_;
  runtime_.heartbeat().note_run(order_.id);
  Value& input = run.exchange().body;
  input = TRY(run.realm().revive_bytes(input, binary_paths(order_.start, false)));
  journal_.emplace(run, TRY(Heap::make(run)), writer_, order_.generation,
                   [this] { end_with(journal_->waits().report()); });
  run.set_journal(*journal_);
  run.set_trigger(TRY(run.realm().revive_bytes(make_trigger(), binary_paths(order_.start, true))));
  const Instant start = Clock::now();
  TRY(journal_->recover(History(std::exchange(order_.batches, {}))));
  if (!order_.earlier_journals.empty()) {
    // Only the first attempt repeats the effects that `rerun` names. Its automatic retries do not.
    std::set<std::string> rerun;
    if (order_.attempt == 1) rerun.insert(order_.start.rerun.begin(), order_.start.rerun.end());
    EarlierAttempts earlier_attempts(std::move(rerun));
    for (const auto& batches : std::exchange(order_.earlier_journals, {}))
      TRY(earlier_attempts.add(run, History(batches)));
    journal_->inherit(std::move(earlier_attempts));
  }
  run.postpone_deadline(Clock::now() - start);
  return {};
}

Value DurableRun::make_trigger() {
  Json trigger = describe_trigger(order_);
  if (order_.start.has_connection) {
    trigger["port"] =
        connection_.emplace(run_->scripts(), std::bind_front(ask_connection, std::ref(*run_)))
            .number;
  }
  return Value::of(trigger);
}

Task<bool> DurableRun::execute_and_report() {
  const Result<Value> output = co_await run_from_start(
      *run_, order_.start.params ? Value::of(*order_.start.params) : Value());
  deadline_.cancel();
  const Instant latest = std::min(run_->deadline(), Clock::now() + limits::leftover_work_wait_max);
  if (run_->is_busy() && !co_await run_->becomes_idle_by(latest)) {
    run_->log(
        log::Level::warn,
        "Timers and async blocks that outlasted the run were cancelled (leftover_work_wait_max).");
  }
  if (!output) {
    end_with(report_of(output.error()));
  } else {
    end_with(
        {.status = RunReport::Status::succeeded,
         .output = run_->mask().apply_to_json(run_->realm().to_json(*output).value_or("null"))});
  }
  co_return true;
}

RunReport DurableRun::report_of(const Error& error) {
  const bool is_denied = error.code == ErrorCode::denied;
  if (!is_denied) runtime_.report_failure(*run_, error);
  std::string place;
  if (error.origin)
    place = error.origin->key +
            (error.origin->canvas.empty() ? "" : " of " + error.origin->canvas) + ": ";

  // A write that has no result rules out a retry, since another attempt would repeat it.
  const bool may_retry = (!ends_the_run(error) || error.code == ErrorCode::timeout) &&
                         !(journal_ && journal_->has_open_intent());
  return {.status = is_denied ? RunReport::Status::denied : RunReport::Status::failed,
          .error = place + run_->mask().apply(error.with_cause()),
          .public_error = place + error.kind,
          .may_retry = may_retry};
}

void DurableRun::watch_deadline() {
  deadline_.at(run_->deadline(), [this] {
    journal_->waits().update_clock();
    if (Clock::now() < run_->deadline()) return watch_deadline();
    end_with(report_of(run_timed_out().error()));
  });
}

void DurableRun::end_with(RunReport report) {
  if (!report_) report_ = std::move(report);
  ended_.set();
}

void DurableRun::cancel() { end_with({.status = RunReport::Status::cancelled}); }

void DurableRun::wind_down() {
  if (journal_ && run_) journal_->waits().wind_down();
}

void DurableRun::wake(const std::string& approval_id) {
  if (journal_ && run_) journal_->waits().wake(approval_id);
}

Task<> DurableRun::send(std::string batch) {
  auto asking = runtime_.ask(AppendJournal{order_.id, std::move(batch), time_used()});
  pause_clock_during_commit();
  const Result<> stored = co_await asking;
  slow_commit_.cancel();
  // A refused batch means that the run was cancelled or has lost its lease. Cancel here, so that no
  // step goes on as if the batch were committed.
  if (!stored) cancel();
}

// A slow commit, as in an outage of the store, does not count against the run's timeout.
void DurableRun::pause_clock_during_commit() {
  slow_commit_.after(limits::store_reconnect_delay, [this, since = Clock::now()] {
    if (!run_) return;
    run_->postpone_deadline(std::min<Clock::duration>(Clock::now() - since, time_used()));
    pause_clock_during_commit();
  });
}

Milliseconds DurableRun::time_used() const {
  return run_ ? std::chrono::round<Milliseconds>(timeout_ - (run_->deadline() - Clock::now()))
              : order_.time_used;
}

}  // namespace easel
