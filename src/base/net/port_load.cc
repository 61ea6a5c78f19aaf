#include "base/net/port_load.h"

#include "base/limits.h"

namespace easel {

bool PortLoad::reserve_disk(std::size_t bytes) {
  if (spilled_bytes_ + bytes > held_bytes_max_ * limits::spilled_per_held_max) return false;
  spilled_bytes_ += bytes;
  return true;
}

bool PortLoad::has_waited_too_long(const Stream& stream) {
  // A check costs a system call, so a port that keeps up makes few.
  constexpr Milliseconds check_interval{10};
  const Instant now = Clock::now();
  if (!behind_since_ && now - last_check_ < check_interval) return false;
  const Instant previous_check = std::exchange(last_check_, now);

  const Milliseconds wait = stream.age_of_input();
  if (wait <= limits::request_queue_wait_max) {
    behind_since_.reset();
    return false;
  }
  // A request that arrived after the last check shows that the queue of that time has drained.
  if (!behind_since_ || now - wait > previous_check) behind_since_ = now;
  return now - *behind_since_ > limits::overload_grace;
}

void set_retry_after(HttpResponse& refusal) { refusal.headers.set("Retry-After", "1"); }

HttpResponse busy_response(std::string_view message) {
  HttpResponse response = message_response(503, message);
  set_retry_after(response);
  return response;
}

HttpResponse busy_response(Overload reason) {
  return busy_response(reason == Overload::memory
                           ? "The server is busy: its requests and replies fill their share of "
                             "the memory (worker_memory_mb)"
                           : "The server is busy: this request waited too long for its turn "
                             "(request_queue_wait_max)");
}

}  // namespace easel
