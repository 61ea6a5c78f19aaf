#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "base/clock.h"

namespace easel {

// A worker's sign of life, in memory that it shares with the supervisor. A worker that is stuck can
// send no message, so this is how the supervisor learns of it, and of the block to blame.
class Heartbeat {
 public:
  void beat() { last_beat_.store(Clock::now(), std::memory_order_relaxed); }
  Instant last_beat() const { return last_beat_.load(std::memory_order_relaxed); }

  void note_activity(std::string_view text) { write(activity_, text); }
  // The durable run whose script this is, or "".
  void note_run(std::string_view id) { write(run_, id); }

  // Only for logs: it may be read while it is being written.
  std::string activity() const { return read(activity_); }
  std::string run() const { return read(run_); }

 private:
  using Note = std::array<char, 200>;
  static void write(Note& note, std::string_view text) {
    note[text.copy(note.data(), note.size() - 1)] = '\0';
  }
  static std::string read(const Note& note) {
    return {note.begin(), std::ranges::find(note, '\0')};
  }

  std::atomic<Instant> last_beat_{Clock::now()};
  Note activity_{};
  Note run_{};
};

}  // namespace easel
