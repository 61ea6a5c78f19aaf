#pragma once

#include <optional>
#include <span>

#include "base/clock.h"
#include "base/limits.h"
#include "base/result.h"
#include "protocol/heartbeat.h"

struct OpaqueJSContext;
struct OpaqueJSContextGroup;

namespace easel {

inline constexpr Instant no_deadline = Instant::max();

// How far a stretch has got: one call into the engine that runs several blocks.
struct Progress {
  // The prelude sees these as an Int32Array.
  struct Cells {
    std::int32_t position = 0;
    std::int32_t way_out = 0;
    // The watchdog sets it, so that the next block starts with a budget of its own.
    std::int32_t should_pause = 0;
  };

  Cells cells;
  std::span<const std::string> activities;  // for the heartbeat, by position
};

// Tells the prelude where the clock and randomness come from. It sees these as an Int32Array.
struct RecordingFlags {
  std::int32_t is_recording = 0;  // the host has them, since a journal listens
  std::int32_t has_seed = 0;      // Math.random has one for the present call
};

// A script engine: one heap, and the watchdog that stops what runs too long or takes too much
// memory. It is used on one thread, and must outlive its contexts.
class Engine {
 public:
  // A long script keeps `heartbeat` beating for as long as it is within its limits.
  explicit Engine(const Limits& limits, Heartbeat* heartbeat = nullptr);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

 private:
  friend class Context;

  // One entry into the engine: a call from C++, and the promise jobs that follow it.
  struct Entry {
    Instant deadline = no_deadline;
    std::optional<Clock::duration> cpu_at_start;  // read only once the entry has lasted a while
    std::optional<Error> passed_limit;
    bool needs_collection = false;
  };

  void arm_watchdog();
  static bool should_stop(const OpaqueJSContext*, void* engine);
  std::optional<Error> check_limits();

  Limits limits_;
  Heartbeat* heartbeat_;
  const OpaqueJSContextGroup* group_;
  Entry* entry_ = nullptr;
  Progress progress_;
  RecordingFlags recording_;
  bool is_replaying_ = false;
  std::uint64_t limits_passed_ = 0;
};

// The error of a run whose time is up.
Failure run_timed_out();

}  // namespace easel
