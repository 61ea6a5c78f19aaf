#pragma once

#include <deque>
#include <map>

#include "base/limits.h"
#include "runtime/engine/runtime.h"

namespace easel {

// Gives a worker's durable runs their turns. The workflow that has had the least CPU time goes
// next, so a thousand runs of one do not hold up another. While memory is short, a workflow that
// takes much of it gets no further run going until those that hold it have ended. Near
// the limit, the run that holds the most is stopped.
class RunScheduler {
  struct Workflow;

 public:
  // One run's place, for as long as the run is at work in this worker.
  class Seat {
   public:
    Seat(RunScheduler& scheduler, const std::string& workflow_id, Callback take_turn,
         Callback on_too_large);
    Seat(const Seat&) = delete;
    ~Seat();

    void ask_for_turn();

   private:
    friend class RunScheduler;

    RunScheduler& scheduler_;
    Workflow& workflow_;
    Callback take_turn_;
    Callback on_too_large_;
    bool is_waiting_ = false;
    std::size_t grown_bytes_ = 0;  // what the process has grown by in its turns
  };

  explicit RunScheduler(Runtime& runtime) : runtime_(runtime), timer_(runtime.loop()) {}

  bool is_short_of_memory() const {
    return memory_bytes_ > runtime_.limits().worker_memory_bytes() / 2;
  }
  Clock::duration turn_length = limits::run_turn_max;
  // Called when memory has become short. May be empty.
  Callback on_shortage;

 private:
  struct Workflow {
    std::deque<Seat*> waiting;
    Clock::duration time_used{};
    bool takes_much_memory = false;
    bool has_overrun = false;  // in its last turn
  };

  void take_turns();
  Seat* take_next();
  void measure_memory(Seat* last);
  // Null unless memory is nearly used up, and mostly by one run.
  Seat* find_too_large() const;

  Runtime& runtime_;
  std::map<std::string, Workflow> workflows_;
  std::set<Workflow*> waiting_;
  Clock::duration time_floor_{};  // a workflow that was idle has saved up no time
  std::size_t memory_bytes_ = 0;
  std::set<Seat*> holders_;  // the runs that have grown much
  Instant next_collection_;
  Instant pause_end_;  // for the workflows that have overrun
  bool is_due_ = false;
  Timer timer_;
};

}  // namespace easel
