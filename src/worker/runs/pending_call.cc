#include "worker/runs/pending_call.h"

#include "base/crypto.h"
#include "base/vault.h"
#include "worker/runs/calls.h"

namespace easel {

PendingCall::PendingCall(Calls& owner, Pass& its_pass, StepRef its_step, CallRequest its_call,
                         Work its_work)
    : calls(owner),
      pass(its_pass),
      step(std::move(its_step)),
      call(std::move(its_call)),
      work(std::move(its_work)) {
  calls.add(*this);
}

PendingCall::~PendingCall() {
  working.cancel();
  calls.remove(*this);
}

std::string PendingCall::name() const {
  return fmt::format("{}/{}/{}", pass.run.id(), pass.number, number);
}

const std::string& PendingCall::secret() {
  if (random_secret.empty()) random_secret = random_bytes(Vault::key_bytes);
  return random_secret;
}

Task<> PendingCall::check_earlier_writes() {
  const PastCall* unmatched = match.repeated != nullptr ? nullptr
                                                        : pass.earlier.find_unmatched_write(
                                                              *step, call.has_idempotency_key);
  if (unmatched != nullptr) {
    co_await refuse(
        fmt::format("it would now send {}, and has not come to what an earlier attempt sent: {}. "
                    "That may be the same write",
                    to_text(summary_of(call.request)), to_text(unmatched->start.summary)));
  }
}

Task<> PendingCall::intend(std::string mark) {
  if (has_intent && mark == commit_mark) co_return;
  co_await check_earlier_writes();
  has_intent = true;
  commit_mark = std::move(mark);
  pass.writer.add(WriteIntent{number, commit_mark});
  co_await commit();
}

Task<> PendingCall::refuse(std::string reason) {
  state = State::refused;
  pass.stop(step->blame(fail(ErrorCode::exhausted,
                             "{}. To go ahead all the same, resume with \"rerun\": [\"{}\"], which "
                             "makes all of that block's writes again.",
                             reason, step->node->key)
                            .error()));
  co_await std::suspend_always();
}

Task<> PendingCall::sleep(std::optional<Timestamp> time, std::string id) {
  if (calls.take_wake(id)) co_return;
  wake_at = time;
  awaited_id = std::move(id);
  Event& event = woken.emplace(pass.run.loop());
  if (time) timer.emplace(pass.run.loop()).after(*time - wall_time(), [&event] { event.set(); });
  state = State::asleep;
  pass.wake();
  co_await event;
  timer.reset();
  state = State::working;
}

}  // namespace easel
