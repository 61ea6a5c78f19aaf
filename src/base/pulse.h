#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "base/clock.h"

namespace easel {

// A worker's sign of life, in memory that it shares with the supervisor. A worker that is stuck can
// send no message, so this is how the supervisor learns of it, and of the block to blame.
class Pulse {
 public:
  void beat() { last_beat_.store(Clock::now(), std::memory_order_relaxed); }
  Instant last_beat() const { return last_beat_.load(std::memory_order_relaxed); }

  void note_activity(std::string_view text) {
    activity_[text.copy(activity_.data(), activity_.size() - 1)] = '\0';
  }

  // Only for logs: it may be read while it is being written.
  std::string activity() const { return {activity_.begin(), std::ranges::find(activity_, '\0')}; }

 private:
  std::atomic<Instant> last_beat_{Clock::now()};
  std::array<char, 200> activity_{};
};

}  // namespace easel
