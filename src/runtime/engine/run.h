#pragma once

#include "base/net/http_client.h"
#include "base/task_group.h"
#include "runtime/engine/exchange.h"
#include "runtime/engine/library.h"
#include "runtime/engine/script_calls.h"
#include "runtime/engine/step.h"

namespace easel {

class Mask;

class Runtime;

struct RunSetup {
  std::shared_ptr<const Library> library;
  std::shared_ptr<const Plan> plan;
  Clock::duration timeout;
  Exchange exchange;
  std::shared_ptr<Observer> observer;
  // For a durable run.
  std::string id;
  Value trigger;
};

// One execution of a canvas, on its worker's thread. It owns its variables, its I/O and its
// background tasks, and cancels them when it is destroyed. Every task that borrows it must be gone
// by then.
class Run {
 public:
  Run(Runtime& runtime, RunSetup setup);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  Runtime& runtime() const { return runtime_; }
  EventLoop& loop() const;
  Realm& realm() const { return setup_.library->realm; }
  const Library& library() const { return *setup_.library; }
  // Of its project's secrets.
  const Mask& mask() const;
  const Plan& plan() const { return *setup_.plan; }
  Exchange& exchange() { return setup_.exchange; }
  Observer* observer() const { return observer_; }
  // Null unless the run is durable. It is the observer too.
  Journal* journal() const { return journal_; }
  void set_journal(Journal& journal);
  // What scripts read as `trigger`, or undefined on a route.
  const Value& trigger() const { return setup_.trigger; }
  void set_trigger(Value trigger) { setup_.trigger = std::move(trigger); }
  ScriptCalls& scripts() { return scripts_; }
  Instant deadline() const { return deadline_; }
  void postpone_deadline(Clock::duration time) { deadline_ += time; }

  // What scripts know it by. It is not reused in this process.
  std::uint64_t number() const { return number_; }
  // What logs and callers know it by.
  const std::string& id();

  // The object that holds the variables. It is made at first use.
  Result<Value> scope();
  // The same object, or undefined if it is not made yet. A stretch makes it more cheaply, and hands
  // it to adopt_scope().
  const Value& scope_so_far() const { return scope_; }
  void adopt_scope(Value scope) { scope_ = std::move(scope); }
  Result<Value> variable(const std::string& name);
  Result<> set_variable(const std::string& name, const Value& value);
  Result<> save_output(const std::string& name, const Value& value);

  // Every request of a block or a script goes out through here.
  Task<Result<OutboundReply>> send(OutboundRequest request, StepNumber step);
  Task<Result<OutboundReply>> send(OutboundRequest request, StepNumber step, HttpClient& client);
  // In a durable run, commits the step's intent and all that came before it. With the step 0, only
  // the latter.
  Task<Result<>> before_effect(StepNumber step);
  void log(log::Level level, const std::string& text);

  // A run that never waits must still let others go, and still end at its deadline.
  bool has_used_its_turn() const { return Clock::now() >= turn_end_; }
  Task<Result<>> wait_for_turn();
  bool waits_for_a_turn() const { return turns_awaited_.use_count() > 1; }

  // For work that nothing waits for. It may go on after the reply, until the deadline.
  Result<> detach(Task<> task);
  bool is_busy() const { return !detached_.empty() || scripts_.has_operations(); }
  Task<> until_idle();
  // The same, but false if `deadline` came first.
  Task<bool> becomes_idle_by(Instant deadline);

 private:
  Runtime& runtime_;
  RunSetup setup_;
  Observer* observer_ = setup_.observer.get();
  Journal* journal_ = nullptr;
  std::uint64_t number_;
  std::shared_ptr<bool> turns_awaited_;  // each chain that waits holds a copy
  Instant turn_end_;
  Instant deadline_;
  Value scope_;
  ScriptCalls scripts_{*this};
  TaskGroup detached_;
};

}  // namespace easel
