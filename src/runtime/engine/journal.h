#pragma once

#include "base/net/event_loop.h"
#include "model/journal/step_row.h"
#include "runtime/engine/call.h"
#include "runtime/engine/step.h"

namespace easel {

// What blocks, scripts and schedulers ask of a durable run. Most of it is reached through Step.
//
// After a crash or a wait the canvas runs again from its start, and must take the same course. So
// all that could differ comes from here, and the run's own tasks wake each other only through this
// executor.
class Journal : public Observer, public Executor {
 public:
  // The one door to the world. `work` runs only if the answer is not known.
  virtual Task<Answer> call(StepRef step, CallRequest call, Work work) = 0;
  // What the next call will be numbered.
  virtual CallNumber next_call() const = 0;

  // What the world answers at once. A step gets one value for each name, but for "".
  virtual std::string read(const StepRef& step, const std::string& name,
                           const std::function<std::string()>& fresh) = 0;
  virtual Timestamp now(const StepRef& step) = 0;
  // Gives `outcome`, or in a replay what it was the first time.
  virtual Result<> check(Result<> outcome) = 0;
  // True if the next check() replays a failure, or replays nothing.
  virtual bool may_fail_next_check() const = 0;

  virtual bool is_turn_over() = 0;
  virtual Task<> wait_for_turn() = 0;
  // True while the step does only what it has done before, so that it logs nothing twice.
  virtual bool is_repeating(const StepRef& step) const = 0;

  // A name for the step that stays the same after a crash.
  virtual std::string key_of(const Step& step) const = 0;
  // Text that stays the same in later attempts and resumes too, until `rerun` names the step.
  virtual std::string lasting_name(const StepRef& step) = 0;
  // What a journal in store format 6 has kept for the step under that name.
  virtual Result<std::optional<Value>> find_heap_part(const Step& step,
                                                      const std::string& name) = 0;

  // What the run's history shows of the step.
  virtual StepRow::Details& details_of(const Step& step) = 0;
  // It counts only if the step's last answer was paid for in this pass.
  virtual void add_usage(const Step& step, const Json& usage) = 0;
  // Has a later attempt run the step again, although it succeeds.
  virtual void note_that_nothing_was_done(const Step& step) = 0;
};

}  // namespace easel
