#include "worker/runs/durable_run.h"

#include "base/json_struct.h"
#include "base/limits.h"
#include "base/net/mask.h"
#include "runtime/engine/chain.h"
#include "runtime/engine/flow.h"
#include "worker/runs/open_commits.h"

namespace easel {
namespace {

constexpr auto database_retry_delay = std::chrono::seconds(2);

Task<Result<std::optional<std::int64_t>>> read_lag(Run& run) {
  co_return co_await run.runtime().ask(ReadLag{run.id()});
}

Task<Result<bool>> settle_messages(Run& run, SettleMessages request) {
  CO_TRY(co_await run.runtime().ask(request));
  co_return true;
}

Task<Result<Value>> ask_connection(Run& run, std::string method, std::vector<Value> arguments) {
  const StepRef step = run.scripts().current_record();
  CallRequest call{CallKind::read, "trigger.connection." + method};
  if (method == "lag") {
    const std::optional<std::int64_t> lag =
        CO_TRY(co_await run.call(step, std::move(call), read_lag(run)));
    co_return lag ? Value::of(*lag) : Value::null();
  }
  SettleMessages request{run.id()};
  if (method != "commit")
    request.error =
        arguments.empty() ? "" : run.mask().apply(CO_TRY(run.realm().to_text(arguments[0])));
  // As a write it waits for a commit, so no message is settled by work that a crash takes back.
  call.kind = CallKind::write;
  call.has_idempotency_key = true;
  CO_TRY(co_await run.call(step, std::move(call), settle_messages(run, std::move(request))));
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

// The pass with which the run goes on, unless that is its journal's last.
std::optional<PassStart> new_pass(const RunOrder& order, const RunStart& start,
                                  const JournalOutline& outline) {
  const PassStart* last = outline.passes.empty() ? nullptr : &outline.passes.back();
  PassStart pass{order.id, order.generation};
  if (last != nullptr && last->generation == order.generation) {
    pass.is_restart = true;
    return outline.has_lost_a_transaction() ? std::optional(pass) : std::nullopt;
  }
  // Only a resume's first pass repeats the writes that `rerun` names.
  if (order.attempt == 1 && (last == nullptr || last->run_id != order.id)) {
    pass.rerun = start.rerun;
    pass.repeats_doubts = start.repeats_doubts;
  }
  return pass;
}

std::string advice_on(const std::vector<Doubt>& doubts) {
  const std::string which = doubts.size() == 1
                                ? fmt::format("The write of {} is", doubts.front().path)
                                : fmt::format("{} writes are", doubts.size());
  return fmt::format(
      " {} in doubt. Check the other system, and tell resolve_step whether it was done.", which);
}

}  // namespace

Json describe_trigger(const RunOrder& order, const RunStart& start) {
  const Json& input = start.input;
  const std::vector<Json>& events = start.events;
  Json trigger = json_of(start.trigger);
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

DurableRun::DurableRun(Runtime& runtime, RunScheduler& scheduler, RunSetup setup, RunOrder order)
    : runtime_(runtime),
      scheduler_(scheduler),
      order_(std::move(order)),
      timeout_(setup.timeout),
      writer_(runtime.loop(), std::bind_front(&DurableRun::send, this)),
      canvas_ended_(runtime.loop()),
      deadline_(runtime.loop()) {
  setup.id = order_.id;
  setup.timeout -= order_.time_used;
  setup.exchange.request.target = setup.plan->id;
  run_.emplace(runtime, std::move(setup));
  rested_.emplace(runtime.loop());
}

DurableRun::~DurableRun() {
  if (journal_) journal_->close();
}

Task<RunReport> DurableRun::execute(RunContent content) {
  run_->stop_clock();
  const Result<> prepared = co_await prepare(std::move(content));
  run_->start_clock();
  if (!prepared) end_with(Failure(prepared.error()));
  co_return co_await until_rest();
}

Task<RunReport> DurableRun::go_on(std::shared_ptr<const Library> library) {
  run_->replace_library(std::move(library));
  report_.reset();
  rested_.emplace(runtime_.loop());
  journal_->unpark();
  return until_rest();
}

Task<Result<>> DurableRun::prepare(RunContent content) {
  runtime_.heartbeat().note_run(order_.id);
  JournalOutline outline(content.generations);
  if (const Result<> settled = co_await settle_open_commits(run_->library(), outline, writer_);
      !settled) {
    log::warn("The run {} waits for a database to say whether it committed: {}", order_.id,
              run_->mask().apply(settled.error().message));
    end_with(RunReport{.status = RunReport::Status::waiting,
                       .wake_at = wall_time() + database_retry_delay});
  }
  if (report_) co_return Result<>();

  for (const auto& [digest, answer] : outline.large_answers) writer_.note_stored_answer(digest);
  for (const std::string& batch : content.generations.back())
    writer_.note_stored_bytes(batch.size());
  const std::optional<PassStart> pass = new_pass(order_, content.start, outline);
  if (pass) {
    writer_.add(*pass);
    outline.passes.push_back(*pass);
  }

  const RunStart& start = content.start;
  journal_.emplace(
      *run_, writer_, scheduler_,
      RunJournal::Setup{.order = order_,
                        .origin_id = start.origin_id.empty() ? order_.id : start.origin_id,
                        .generations = std::move(content.generations),
                        .outline = std::move(outline),
                        .is_begun = !pass,
                        .on_rest = std::bind_front(&DurableRun::end_with, this)});
  run_->set_journal(*journal_);
  CO_TRY(set_input(start));
  CO_TRY(journal_->load_heap_journals());
  if (is_winding_down_) journal_->wind_down();
  journal_->post([this, params = start.params ? Value::of(*start.params) : Value()] {
    canvas_.emplace(execute_and_report(params), canvas_ended_);
  });
  co_return Result<>();
}

Result<> DurableRun::set_input(const RunStart& start) {
  Realm& realm = run_->realm();
  run_->exchange().body =
      TRY(realm.revive_bytes(Value::of(start.input), binary_paths(start, false)));
  Json trigger = describe_trigger(order_, start);
  if (start.has_connection)
    trigger["port"] =
        connection_.emplace(run_->scripts(), std::bind_front(ask_connection, std::ref(*run_)))
            .number;
  run_->set_trigger(TRY(realm.revive_bytes(Value::of(trigger), binary_paths(start, true))));
  return {};
}

Task<bool> DurableRun::execute_and_report(Value params) {
  Result<Value> output;
  try {
    output = co_await run_from_start(*run_, std::move(params));
  } catch (const std::exception& error) {
    end_with(fail(ErrorCode::exhausted, "Internal error: {}", error.what()));
    co_return true;
  }
  deadline_.cancel();
  const Instant latest =
      Clock::now() + std::min<Clock::duration>(run_->time_left(), limits::leftover_work_wait_max);
  if (run_->is_busy() && !co_await run_->becomes_idle_by(latest)) {
    run_->log(
        log::Level::warn,
        "Timers and async blocks that outlasted the run were cancelled (leftover_work_wait_max).");
  }

  if (const Result<> is_whole = journal_->check_end(); !is_whole)
    output = Failure(is_whole.error());
  if (!output) {
    end_with(Failure(output.error()));
  } else {
    end_with(RunReport{
        .status = RunReport::Status::succeeded,
        .output = run_->mask().apply_to_json(run_->realm().to_json(*output).value_or("null"))});
  }
  co_return true;
}

Task<RunReport> DurableRun::until_rest() {
  watch_deadline();
  co_await *rested_;
  deadline_.cancel();
  if (is_parked()) {
    journal_->park();
    // With nothing left for the report, the count of batches says whether the store is as it was.
    co_await writer_.until_committed();
  }
  if (journal_ && !is_parked()) journal_->close();

  RunReport report = *report_ ? std::move(**report_) : report_of(report_->error());
  report.time_used = order_.time_used = time_used();
  if (!is_parked()) {
    // Such a run does not go on, but its history shows which writes may have been made.
    if (journal_ && (report.status == RunReport::Status::cancelled ||
                     report.status == RunReport::Status::denied))
      journal_->take_doubts();
    if (report.status == RunReport::Status::cancelled)
      std::ignore = run_->realm().abort(run_->scope().value());
    canvas_.reset();
    connection_.reset();
    run_.reset();
  }
  report.batch = co_await writer_.finish();
  co_return report;
}

RunReport DurableRun::report_of(const Error& error) {
  const bool is_denied = error.code == ErrorCode::denied;
  if (!is_denied) runtime_.report_failure(*run_, error);
  std::string place;
  if (error.origin)
    place = error.origin->key +
            (error.origin->canvas.empty() ? "" : " of " + error.origin->canvas) + ": ";

  RunReport report{.status = is_denied ? RunReport::Status::denied : RunReport::Status::failed,
                   .error = place + run_->mask().apply(error.with_cause()),
                   .public_error = place + error.kind,
                   .is_timeout = error.code == ErrorCode::timeout,
                   .may_retry = !ends_the_run(error) || error.code == ErrorCode::timeout,
                   .retry_after = parse_retry_after(error.retry_after)};
  if (journal_ && !is_denied) report.doubts = journal_->take_doubts();
  if (report.doubts.empty()) return report;
  // Another attempt could repeat that write.
  report.may_retry = false;
  for (std::string* text : {&report.error, &report.public_error})
    *text += (text->ends_with('.') ? "" : ".") + advice_on(report.doubts);
  return report;
}

void DurableRun::watch_deadline() {
  // While the run's clock is stopped, the same time is left at each look.
  deadline_.after(std::max<Clock::duration>(run_->time_left(), limits::run_turn_max), [this] {
    if (run_->time_left() > Clock::duration::zero()) return watch_deadline();
    end_with(run_timed_out());
  });
}

void DurableRun::end_with(Result<RunReport> report) {
  const bool is_a_wait = report && report->status == RunReport::Status::waiting;
  if (journal_ && !is_a_wait) journal_->close();
  if (!report_) report_ = std::move(report);
  rested_->set();
}

void DurableRun::cancel() { end_with(RunReport{.status = RunReport::Status::cancelled}); }

void DurableRun::wind_down() {
  is_winding_down_ = true;
  if (journal_ && run_) journal_->wind_down();
}

void DurableRun::wake(const std::string& awaited_id) {
  // The supervisor looks at the waits of a run that has left.
  if (journal_ && !report_) journal_->wake(awaited_id);
}

Task<> DurableRun::send(JournalBatch batch) {
  auto asking = runtime_.ask(AppendJournal{order_.id, std::move(batch), time_used()});
  // A slow commit, as in an outage of the store, does not count against the run's timeout.
  bool is_slow = false;
  Timer slow_commit(runtime_.loop());
  slow_commit.after(limits::store_reconnect_delay, [&] {
    is_slow = run_.has_value();
    if (is_slow) run_->stop_clock();
  });
  const Result<> stored = co_await asking;
  if (is_slow && run_) run_->start_clock();
  ++order_.batches;
  // A refused batch means that the run was cancelled or has lost its lease. Cancel here, so that no
  // write goes out as if the batch were committed.
  if (!stored) cancel();
}

Milliseconds DurableRun::time_used() const {
  return run_ ? std::chrono::round<Milliseconds>(timeout_ - run_->time_left()) : order_.time_used;
}

}  // namespace easel
