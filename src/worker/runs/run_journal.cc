#include "worker/runs/run_journal.h"

#include "base/limits.h"
#include "runtime/engine/chain.h"

namespace easel {
namespace {

JournalCursor cursor_of(const RunJournal::Setup& setup, const std::vector<Batches>& generations,
                        const JournalOutline& outline) {
  if (!setup.is_begun) return {};
  return {generations.back(), static_cast<std::size_t>(std::ranges::count(
                                  outline.passes, setup.order.generation, &PassStart::generation))};
}

// Ends the step as cancelled if its task is destroyed first.
struct OpenStep {
  ~OpenStep() {
    if (!record.has_ended) steps.end(record, StepStatus::cancelled);
    calls.note_end(record);
  }

  Steps& steps;
  Calls& calls;
  StepRecord& record;
};

}  // namespace

RunJournal::RunJournal(Run& run, JournalWriter& writer, RunScheduler& scheduler, Setup setup)
    : run_(run),
      scheduler_(scheduler),
      origin_id_(std::move(setup.origin_id)),
      on_rest_(std::move(setup.on_rest)),
      generations_(std::move(setup.generations)),
      outline_(std::move(setup.outline)),
      earlier_(generations_, outline_),
      cursor_(cursor_of(setup, generations_, outline_)),
      pass_{run,
            outline_,
            cursor_,
            writer,
            earlier_,
            static_cast<std::uint32_t>(outline_.passes.size() - 1),
            setup.order.generation,
            [this] { ask_for_turn(); }},
      steps_(pass_, setup.order.step_count),
      readings_(pass_),
      calls_(pass_),
      leftover_timer_(run.loop()) {
  writer.before_batch = [this] { steps_.list_running(); };
  writer.after_batch = [this] {
    if (is_held_by_writer_) ask_for_turn();
  };
  take_seat();
}

Result<> RunJournal::load_heap_journals() {
  const std::vector<Batches> generations = std::exchange(generations_, {});
  if (!HeapJournal::is_in(generations)) return {};
  return heap_.emplace(pass_, calls_).load(generations);
}

void RunJournal::take_seat() {
  const auto stop = [this] {
    pass_.stop(fail(ErrorCode::exhausted,
                    "The run holds too much in memory (worker_memory_mb = {}). Raise that and "
                    "resume the run, or work through the data in pages.",
                    run_.runtime().limits().worker_memory_mb)
                   .error());
  };
  seat_.emplace(scheduler_, run_.plan().id, [this] { take_turn(); }, stop);
}

Task<Result<Next>> RunJournal::around(const Step& step) {
  if (!step.frame.is_detached) return record(step);
  // An async custom block's calls count as its caller's.
  step.record = step.frame.caller;
  return step.execute();
}

Task<Result<Next>> RunJournal::record(const Step& step) {
  if (heap_) {
    if (std::optional<Result<Next>> finished = co_await heap_->replay(step))
      co_return std::move(*finished);
  }
  step.record = steps_.begin(step);
  StepRecord& record = *step.record;
  const OpenStep open{steps_, calls_, record};

  Result<Next> outcome;
  if (const Result<> is_same = check_type(record); !is_same) {
    outcome = Failure(is_same.error());
  } else {
    auto work = heap_ ? heap_->execute(step) : step.execute();
    outcome = co_await work;
  }
  if (record.settled_output && (outcome || can_be_caught(outcome.error())))
    outcome = settled_outcome(step, *record.settled_output, std::move(outcome));
  steps_.end(record, outcome);
  co_return outcome;
}

// A flow file may give a key to another block. That write may now have another key, or none.
Result<> RunJournal::check_type(const StepRecord& step) const {
  if (!step.earlier || step.earlier->past().block->type == step.node->type) return {};
  const PastStep& past = step.earlier->past();
  const bool has_written = std::ranges::any_of(past.calls, [](const PastCall* call) {
    return call->is_write && call->outcome == Outcome::done;
  });
  if (!has_written) return {};
  return key_has_another_type(past.block->type, *step.node);
}

void RunJournal::skip(const Step& step) {
  if (heap_ && heap_->has_ended(step)) return;
  steps_.end(*steps_.begin(step), StepStatus::skipped);
}

StepRow::Details& RunJournal::details_of(const Step& step) {
  steps_.note_change(step.record);
  return step.record->row.add_details();
}

void RunJournal::on_run_started(const Step& step, const std::string& run_id) {
  details_of(step).child_run_id = run_id;
}

Task<> RunJournal::wait_for_turn() {
  CallRequest turn{CallKind::turn};
  co_await calls_.make(nullptr, std::move(turn), nullptr);
}

bool RunJournal::is_repeating(const StepRef& step) const {
  return cursor_.is_replaying() ||
         (step->earlier && step->earlier->is_finished() && !step->has_fresh_answers);
}

std::string RunJournal::key_of(const Step& step) const {
  return fmt::format("{}/{}/{}", run_.id(), pass_.generation, step.path());
}

std::string RunJournal::lasting_name(const StepRef& step) {
  step->uses_its_key = true;
  return fmt::format("{} {} {}", origin_id_, earlier_.count_reruns(step->row.path),
                     bare_slot_of(*step));
}

Result<std::optional<Value>> RunJournal::find_heap_part(const Step& step, const std::string& name) {
  return heap_ ? heap_->take_part(step, name) : std::nullopt;
}

void RunJournal::add_usage(const Step& step, const Json& usage) {
  const StepRecord::Source source = step.record->last_source;
  if (source != StepRecord::Source::earlier_pass) easel::add_usage(details_of(step).usage, usage);
  if (source == StepRecord::Source::world) pass_.writer.add_usage(usage);
}

void RunJournal::post(Callback callback) {
  ready_.push_back(std::move(callback));
  ask_for_turn();
}

void RunJournal::ask_for_turn() {
  if (is_in_turn_ || is_away_) return;
  // Waiting for others' turns does not count against the run's timeout.
  set_clock_stopped(true);
  seat_->ask_for_turn();
}

void RunJournal::set_clock_stopped(bool is_stopped) {
  if (is_stopped == is_clock_stopped_) return;
  is_clock_stopped_ = is_stopped;
  is_stopped ? run_.stop_clock() : run_.start_clock();
}

void RunJournal::take_turn() {
  if (is_away_) return;
  // The writer asks again once its batch is on disk.
  is_held_by_writer_ = pass_.writer.is_behind();
  if (is_held_by_writer_) return;
  is_in_turn_ = true;
  const std::size_t journal_mb = run_.runtime().limits().journal_mb;
  if (pass_.writer.stored_bytes() > journal_mb * limits::mib && pass_.is_live()) {
    pass_.stop(fail(ErrorCode::exhausted,
                    "The run's journal passed {} MB (journal_mb). Raise that and resume the run, "
                    "or have a long loop hand on to a new run with trigger_workflow.",
                    journal_mb)
                   .error());
  }

  run_.runtime().recorded_run = &run_;
  run_.runtime().heartbeat().note_run(run_.id());
  run_.realm().recording() = {.is_recording = 1};
  turn_end_ = Clock::now() + scheduler_.turn_length;
  bool has_more = true;
  while (has_more && !pass_.is_closed) {
    // A replay counts against no limit.
    set_clock_stopped(cursor_.is_replaying());
    has_more = advance();
    if (Clock::now() >= turn_end_) break;
  }
  run_.realm().recording() = {};
  run_.runtime().recorded_run = nullptr;
  is_in_turn_ = false;
  has_more && !pass_.is_closed ? ask_for_turn() : rest();
}

bool RunJournal::advance() {
  if (!ready_.empty()) {
    const Callback callback = std::move(ready_.front());
    ready_.pop_front();
    callback();
    return true;
  }
  if (heap_ && !calls_.has_turn() && heap_->release_next()) return true;
  if (cursor_.is_replaying()) return calls_.deliver_recorded();
  if (calls_.deliver_kept()) return true;
  if (!is_leaving()) calls_.start_works();
  return calls_.deliver_fresh();
}

void RunJournal::rest() {
  if (is_away_) return;
  if (!pass_.stop_reason && !is_leaving() && !calls_.may_be_asleep())
    return leftover_timer_.cancel();
  const Calls::Summary calls = calls_.summarise();
  if (pass_.stop_reason) {
    if (!calls.has_writes_under_way) on_rest_(Failure(*pass_.stop_reason));
    return;
  }
  if (pass_.is_closed) return;
  if (is_leaving()) {
    if (!calls.has_requests_under_way) leave(calls);
    return;
  }

  // While every branch waits the run's clock stops, and unless a wait ends soon the run leaves.
  if (!calls.has_sleepers || calls.has_busy_steps || calls_.is_in_transaction())
    return leftover_timer_.cancel();
  set_clock_stopped(true);
  if (calls.wake_at && *calls.wake_at <= wall_time() + limits::wait_in_memory_max) return;
  if (!calls.has_leftovers) return leave(calls);
  if (leftover_timer_.is_set()) return;
  leftover_timer_.after(limits::leftover_work_wait_max, [this] {
    has_waited_for_leftovers_ = true;
    ask_for_turn();
  });
}

void RunJournal::leave(const Calls::Summary& calls) {
  const bool has_more_to_do = calls.has_busy_steps || !calls.has_sleepers;
  can_be_parked_ = !is_leaving();
  set_clock_stopped(true);
  calls_.stop_timers();
  leftover_timer_.cancel();
  is_away_ = true;
  on_rest_(RunReport{.status = RunReport::Status::waiting,
                     .wake_at = has_more_to_do ? wall_time() : calls.wake_at.value_or(Timestamp()),
                     .awaited_ids = calls.awaited_ids});
}

void RunJournal::wind_down() {
  is_winding_down_ = true;
  ask_for_turn();
}

void RunJournal::unpark() {
  is_away_ = false;
  can_be_parked_ = false;
  take_seat();
  calls_.wake_all();
}

void RunJournal::close() {
  can_be_parked_ = false;
  if (is_abandoned_) return;
  is_abandoned_ = true;
  pass_.is_closed = true;
  is_away_ = true;
  calls_.close();
}

Result<> RunJournal::check_end() {
  if (pass_.is_replaying()) pass_.diverge(nullptr, "ends");
  return pass_.stop_reason && pass_.is_closed ? Failure(*pass_.stop_reason) : Result<>();
}

}  // namespace easel
