#pragma once

#include <deque>

#include "protocol/durable_runs.h"
#include "runtime/engine/journal.h"
#include "worker/runs/calls.h"
#include "worker/runs/heap_format/heap_journal.h"
#include "worker/runs/readings.h"
#include "worker/runs/run_scheduler.h"

namespace easel {

// One pass of a durable run. It observes each step, is the door for each call, and runs the run's
// tasks in its turns: first all that is ready, and then one answer, again and again.
class RunJournal : public Journal {
 public:
  struct Setup {
    const RunOrder& order;
    std::string origin_id;
    std::vector<Batches> generations;
    JournalOutline outline;  // its last pass is this one
    bool is_begun = false;   // it has entries, which are replayed
    // Told when the run leaves to wait, or has been stopped.
    std::function<void(Result<RunReport> report)> on_rest;
  };

  RunJournal(Run& run, JournalWriter& writer, RunScheduler& scheduler, Setup setup);
  // Reads what store format 6 has left in the journal. It comes before the first step.
  Result<> load_heap_journals();

  void wake(const std::string& awaited_id) { calls_.wake(awaited_id); }
  // Lets the requests under way finish, and starts no more.
  void wind_down();
  // True if the run may stay in memory while it waits.
  bool can_be_parked() const { return can_be_parked_; }
  void park() { seat_.reset(); }
  void unpark();
  // From now on nothing runs, and a step that is destroyed was interrupted.
  void close();
  // A failure if the canvas has ended before its journal.
  Result<> check_end();
  std::vector<Doubt> take_doubts() { return calls_.take_doubts(steps_); }

  Task<Result<Next>> around(const Step& step) override;
  void skip(const Step& step) override;
  void on_run_started(const Step& step, const std::string& run_id) override;
  void post(Callback callback) override;

  Task<Answer> call(StepRef step, CallRequest call, Work work) override {
    return calls_.make(std::move(step), std::move(call), std::move(work));
  }
  CallNumber next_call() const override { return calls_.next_number(); }
  std::string read(const StepRef& step, const std::string& name,
                   const std::function<std::string()>& fresh) override {
    return readings_.read(*step, name, fresh);
  }
  Timestamp now(const StepRef& step) override { return readings_.now(*step); }
  Result<> check(Result<> outcome) override { return readings_.check(std::move(outcome)); }
  bool may_fail_next_check() const override { return readings_.may_fail_next_check(); }
  bool is_turn_over() override { return readings_.is_turn_over(turn_end_); }
  Task<> wait_for_turn() override;
  bool is_repeating(const StepRef& step) const override;
  std::string key_of(const Step& step) const override;
  std::string lasting_name(const StepRef& step) override;
  Result<std::optional<Value>> find_heap_part(const Step& step, const std::string& name) override;
  StepRow::Details& details_of(const Step& step) override;
  void add_usage(const Step& step, const Json& usage) override;
  void note_that_nothing_was_done(const Step& step) override { step.record->did_nothing = true; }

 private:
  Task<Result<Next>> record(const Step& step);
  Result<> check_type(const StepRecord& step) const;
  void take_seat();
  void ask_for_turn();
  void take_turn();
  bool advance();
  void rest();
  void leave(const Calls::Summary& calls);
  void set_clock_stopped(bool is_stopped);
  bool is_leaving() const {
    return (is_winding_down_ || has_waited_for_leftovers_) && !calls_.is_in_transaction();
  }

  Run& run_;
  RunScheduler& scheduler_;
  std::string origin_id_;
  std::function<void(Result<RunReport>)> on_rest_;
  std::vector<Batches> generations_;  // until they are read
  JournalOutline outline_;
  EarlierPasses earlier_;
  JournalCursor cursor_;
  Pass pass_;
  Steps steps_;
  Readings readings_;
  Calls calls_;
  std::optional<HeapJournal> heap_;

  std::deque<Callback> ready_;
  std::optional<RunScheduler::Seat> seat_;  // none while it is parked
  Instant turn_end_;
  bool is_in_turn_ = false;
  bool is_away_ = false;  // it has left to wait, or is closed
  bool is_abandoned_ = false;
  bool is_held_by_writer_ = false;
  bool is_clock_stopped_ = false;
  bool is_winding_down_ = false;
  bool has_waited_for_leftovers_ = false;
  bool can_be_parked_ = false;
  Timer leftover_timer_;
};

}  // namespace easel
