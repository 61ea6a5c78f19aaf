#pragma once

#include <coroutine>

#include "base/net/waiting.h"
#include "worker/runs/pass.h"

namespace easel {

class Calls;

// A call between its start and its answer. It lives in the frame of the task that made it, and
// destroying it cancels its work.
struct PendingCall final : OpenCall {
  PendingCall(Calls& owner, Pass& its_pass, StepRef its_step, CallRequest its_call, Work its_work);
  ~PendingCall() override;

  std::string name() const override;
  const std::string& key() const override { return call.key; }
  const std::string& secret() override;
  Task<> commit() override { return pass.writer.until_committed(); }
  Task<> intend(std::string mark) override;
  Task<> refuse(std::string reason) override;
  Task<> sleep(std::optional<Timestamp> time, std::string id) override;
  void when_recorded(std::function<void()> callback) override { on_recorded = std::move(callback); }

  // Never ends if the write might be one that an earlier pass has made in another form.
  Task<> check_earlier_writes();
  CallId id() const { return {pass.number, number}; }
  bool is_repeatable() const { return step->is_repeatable || call.has_idempotency_key; }
  // True if it may have written, and neither its answer nor a database will tell.
  bool could_be_lost() const { return has_intent && commit_mark.empty() && !is_repeatable(); }

  Calls& calls;
  Pass& pass;
  StepRef step;
  CallRequest call;
  Work work;
  CallNumber number = 0;
  EarlierPasses::Match match;
  std::coroutine_handle<> caller;

  enum class State {
    unstarted,
    working,
    asleep,
    refused,
    answered,
    delivered
  } state = State::unstarted;
  std::pair<std::int64_t, std::int64_t> order;  // among the answered calls
  Answer answer;
  bool has_intent = false;
  std::string commit_mark;
  std::string random_secret;
  std::function<void()> on_recorded;

  // While it is asleep.
  std::optional<Timestamp> wake_at;
  std::string awaited_id;
  std::optional<Event> woken;
  std::optional<Timer> timer;

  TaskGroup working;  // last, since it uses the others
};

}  // namespace easel
