#pragma once

#include <coroutine>
#include <memory>
#include <optional>

#include "base/clock.h"
#include "base/net/event_loop.h"

namespace easel {

// Requests that are ready in the same turn of the loop go through each stage together: all are
// read, then all are answered, then all are sent. The kernel's code and the script engine's do not
// fit in the processor's caches together, so each is loaded once for the turn, not once for each
// request.
class RequestBatch {
 public:
  explicit RequestBatch(EventLoop& loop) : loop_(loop) {}

  // A waiter that is cancelled is never resumed.
  struct Awaiter : std::suspend_always {
    void await_suspend(std::coroutine_handle<> handle) {
      waiter = std::make_shared<std::coroutine_handle<>>(handle);
      loop.post([weak = std::weak_ptr(waiter)] {
        if (const auto alive = weak.lock()) alive->resume();
      });
    }

    EventLoop& loop;
    std::shared_ptr<std::coroutine_handle<>> waiter;
  };
  Awaiter after_the_others() { return {.loop = loop_}; }

  void note_reply_ready() {
    if (!first_reply_ready_) first_reply_ready_ = Clock::now();
  }
  void note_replies_leaving() { first_reply_ready_.reset(); }
  // True once a reply has waited too long for its batch. Slow routes gain nothing by batching, so
  // their replies go out before the next request is answered.
  bool keeps_replies_waiting() const {
    return first_reply_ready_ && Clock::now() - *first_reply_ready_ > reply_delay_max;
  }

 private:
  static constexpr Milliseconds reply_delay_max{1};

  EventLoop& loop_;
  std::optional<Instant> first_reply_ready_;
};

}  // namespace easel
