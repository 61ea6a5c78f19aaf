#pragma once

#include "runtime/script/context.h"
#include "runtime/script/jsc.h"

namespace easel {

template <class Action>
Result<Value> Context::enter(Action action, Instant deadline) {
  // If a native function enters the engine again, that counts against the budget of the script that
  // called it.
  Engine::Entry entry{.deadline = deadline};
  const bool is_outermost = engine_.entry_ == nullptr;
  if (is_outermost) {
    engine_.entry_ = &entry;
    // Beat here too, since many short scripts in one iteration of the event loop keep the
    // heartbeat's timer waiting.
    if (engine_.heartbeat_ != nullptr) engine_.heartbeat_->beat();
  }
  JSValueRef exception = nullptr;
  // The engine runs its promise jobs before the outermost call returns.
  const JSValueRef result = action(&exception);
  std::optional<Error> passed_limit = engine_.entry_->passed_limit;
  if (is_outermost) engine_.entry_ = nullptr;

  if (is_outermost && passed_limit) ++engine_.limits_passed_;
  if (entry.needs_collection) collect_garbage();
  if (passed_limit) return Failure(std::move(*passed_limit));
  if (exception != nullptr) return Failure(describe(wrap(exception)));
  return result == nullptr ? Value() : wrap(result);
}

}  // namespace easel
