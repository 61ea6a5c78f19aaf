#include "runtime/script/engine.h"

#include <unistd.h>

#include <ctime>
#include <utility>

#include "base/process.h"
#include "runtime/script/jsc.h"

namespace easel {
namespace {

Clock::duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

JSContextGroupRef make_group() {
  // Without polling traps, the watchdog cannot stop a tight loop once that has been optimised.
  static const int is_set = jsc_options_set_boolean("usePollingTraps", 1);
  if (is_set == 0) throw std::runtime_error("This JavaScriptCore has no option usePollingTraps");
  return JSContextGroupCreate();
}

}  // namespace

Failure run_timed_out() { return fail(ErrorCode::timeout, "The run passed its timeoutSeconds"); }

Engine::Engine(const Limits& limits, Heartbeat* heartbeat)
    : limits_(limits), heartbeat_(heartbeat), group_(make_group()) {
  arm_watchdog();
}

Engine::~Engine() { JSContextGroupRelease(group_); }

void Engine::arm_watchdog() {
  const std::chrono::duration<double> interval = limits::script_check_interval;
  JSContextGroupSetExecutionTimeLimit(group_, interval.count(), should_stop, this);
}

bool Engine::should_stop(JSContextRef, void* engine) {
  auto& self = *static_cast<Engine*>(engine);
  if (self.entry_ == nullptr) return true;
  auto& [cells, activities] = self.progress_;
  cells.should_pause = 1;
  if (self.heartbeat_ != nullptr && std::cmp_less(cells.position, activities.size()))
    self.heartbeat_->note_activity(activities[cells.position]);
  if (!self.entry_->passed_limit) self.entry_->passed_limit = self.check_limits();
  if (self.entry_->passed_limit) return true;
  if (self.heartbeat_ != nullptr) self.heartbeat_->beat();
  self.arm_watchdog();  // it fires once for each time it is set
  return false;
}

std::optional<Error> Engine::check_limits() {
  if (Clock::now() >= entry_->deadline) return run_timed_out().error();
  if (private_memory_bytes(getpid()) > limits_.worker_memory_bytes()) {
    entry_->needs_collection = true;
    return fail("The script passed the memory limit (worker_memory_mb = {})",
                limits_.worker_memory_mb)
        .error();
  }
  const Clock::duration cpu = thread_cpu_time();
  if (!entry_->cpu_at_start) entry_->cpu_at_start = cpu - limits::script_check_interval;
  // A script that once kept within the limit must not fail by it on a slower day.
  const int leeway = is_replaying_ ? 10 : 1;
  if (cpu - *entry_->cpu_at_start < leeway * limits_.script_cpu()) return std::nullopt;
  return fail("The script passed the CPU time limit (script_cpu_ms = {})", limits_.script_cpu_ms)
      .error();
}

}  // namespace easel
