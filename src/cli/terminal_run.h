#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "cli/connection.h"

namespace easel {

// Follows one run on the terminal: progress and questions go to stderr, and the output to stdout.
class TerminalRun {
 public:
  // With `is_alone`, nobody but the terminal can answer a gate.
  TerminalRun(EventLoop& loop, ToolCaller call, bool is_alone)
      : loop_(loop), call_(std::move(call)), is_alone_(is_alone) {}

  // `arguments` are those of start_run. Fails unless the run succeeds.
  Task<Result<>> run(Json arguments);
  // Has the run cancelled.
  void interrupt() { is_interrupted_ = true; }
  bool is_interrupted() const { return is_interrupted_; }

 private:
  Task<Result<Json>> show_progress();
  Task<Result<>> attend_to_gates();
  std::optional<std::string> typed_line();

  EventLoop& loop_;
  ToolCaller call_;
  bool is_alone_;
  bool is_interrupted_ = false;
  std::string run_id_;
  std::size_t settled_steps_ = 0;             // those before this will not change
  std::map<std::size_t, std::string> shown_;  // each later step's status
  std::string asked_id_;
  std::string typed_;
  bool has_input_ended_ = false;
};

}  // namespace easel
