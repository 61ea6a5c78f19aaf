#include "worker/runs/durable_run.h"

#include <algorithm>
#include <functional>
#include <set>

#include "runtime/engine/chain.h"
#include "runtime/engine/flow.h"
#include "protocol/questions.h"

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
  const std::string error =
      arguments.empty() ? "" : run.mask().apply(CO_TRY(run.realm().to_text(arguments[0])));
  Json body = {{"runId", run.id()}, {"method", method}, {"error", error}};
  co_return Value::of(CO_TRY(co_await run.runtime().ask(question::connection, std::move(body))));
}

// Where a start's input, or its `trigger`, has the bytes of queue messages as base64.
Json binary_paths(const Json& start, bool is_for_trigger) {
  Json paths = Json::array();
  for (const auto& [index, fields] : member(start, "binary").items()) {
    Json path = is_for_trigger ? Json::array({"data", index, "data"}) : Json::array();
    if (!is_for_trigger && start.at("events").size() > 1) path.push_back(index);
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
  const Json& input = member(order.start, "input");
  const Json& events = order.start.at("events");
  Json trigger = order.start.at("trigger");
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
  setup.exchange.body = Value::of(member(order_.start, "input"));
  run_.emplace(runtime, std::move(setup));
}

Task<Json> DurableRun::carry_out() {
  if (const Result<> prepared = prepare(); prepared) {
    watch_deadline();
    Started<bool> work(execute_and_report(), ended_);
    co_await ended_;
    journal_->close();
    if (text_member(report_, "status") == "cancelled")
      std::ignore = run_->realm().abort(run_->scope().value());
    work.take();  // throws what it threw
  } else {
    end_with(report_of(prepared.error()));
  }
  deadline_.cancel();
  order_.time_used = time_used();
  connection_.reset();
  run_.reset();
  report_["batch"] = co_await writer_.finish();
  report_["timeUsedMs"] = order_.time_used.count();
  co_return std::move(report_);
}

Result<> DurableRun::prepare() {
  Run& run = *run_;
  runtime_.pulse().note_run(order_.id);
  Value& input = run.exchange().body;
  input = TRY(run.realm().revive_bytes(input, binary_paths(order_.start, false)));
  journal_.emplace(run, TRY(Heap::make(run)), writer_, order_.generation, [this] {
    Json report = journal_->waits().describe();
    report["status"] = "waiting";
    end_with(std::move(report));
  });
  run.set_journal(*journal_);
  run.set_trigger(TRY(run.realm().revive_bytes(make_trigger(), binary_paths(order_.start, true))));
  const Instant start = Clock::now();
  TRY(journal_->recover(History(std::exchange(order_.batches, {}))));
  if (!order_.earlier_journals.empty()) {
    // Only a person's first attempt repeats an effect.
    const Json& rerun = order_.attempt == 1 ? member(order_.start, "rerun") : Json();
    Heritage heritage(rerun.is_null() ? std::set<std::string>()
                                      : rerun.get<std::set<std::string>>());
    for (const auto& batches : std::exchange(order_.earlier_journals, {}))
      TRY(heritage.add(run, History(batches)));
    journal_->inherit(std::move(heritage));
  }
  run.postpone_deadline(Clock::now() - start);
  return {};
}

Value DurableRun::make_trigger() {
  Json trigger = describe_trigger(order_);
  if (flag_member(order_.start, "hasConnection")) {
    trigger["port"] =
        connection_.emplace(run_->scripts(), std::bind_front(ask_connection, std::ref(*run_)))
            .number;
  }
  return Value::of(trigger);
}

Task<bool> DurableRun::execute_and_report() {
  const Result<Value> output = co_await run_from_start(
      *run_, order_.start.contains("params") ? Value::of(order_.start["params"]) : Value());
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
        {{"status", "succeeded"},
         {"output", run_->mask().apply_to_json(run_->realm().to_json(*output).value_or("null"))}});
  }
  co_return true;
}

Json DurableRun::report_of(const Error& error) {
  const bool is_denied = error.code == ErrorCode::denied;
  if (!is_denied) runtime_.report_failure(*run_, error);
  std::string place;
  if (error.origin)
    place = error.origin->key +
            (error.origin->canvas.empty() ? "" : " of " + error.origin->canvas) + ": ";

  // Another attempt would make a write with no result again.
  const bool may_retry = (!ends_the_run(error) || error.code == ErrorCode::timeout) &&
                         !(journal_ && journal_->has_open_intent());
  return {{"status", is_denied ? "denied" : "failed"},
          {"error", place + run_->mask().apply(error.with_cause())},
          {"publicError", place + error.kind},
          {"mayRetry", may_retry}};
}

void DurableRun::watch_deadline() {
  deadline_.at(run_->deadline(), [this] {
    journal_->waits().update_clock();
    if (Clock::now() < run_->deadline()) return watch_deadline();
    end_with(report_of(run_timed_out().error()));
  });
}

void DurableRun::end_with(Json report) {
  if (report_.is_null()) report_ = std::move(report);
  ended_.set();
}

void DurableRun::cancel() { end_with({{"status", "cancelled"}}); }

void DurableRun::wind_down() {
  if (journal_ && run_) journal_->waits().wind_down();
}

void DurableRun::wake(const std::string& approval_id) {
  if (journal_ && run_) journal_->waits().wake(approval_id);
}

Task<> DurableRun::send(std::string batch) {
  Json body = {
      {"runId", order_.id}, {"batch", std::move(batch)}, {"timeUsedMs", time_used().count()}};
  excuse_slow_commit();
  const Result<Json> stored = co_await runtime_.ask(question::journal, std::move(body));
  slow_commit_.cancel();
  // The run has been cancelled. Its steps learn of that before they learn of the commit.
  if (!stored) cancel();
}

// The run's clock stops while the store is away.
void DurableRun::excuse_slow_commit() {
  slow_commit_.after(limits::store_reconnect_delay, [this, since = Clock::now()] {
    if (!run_) return;
    run_->postpone_deadline(std::min<Clock::duration>(Clock::now() - since, time_used()));
    excuse_slow_commit();
  });
}

Milliseconds DurableRun::time_used() const {
  return run_ ? std::chrono::round<Milliseconds>(timeout_ - (run_->deadline() - Clock::now()))
              : order_.time_used;
}

}  // namespace easel
