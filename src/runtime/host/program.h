#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/files.h"
#include "base/members.h"
#include "base/net/event_loop.h"
#include "base/task.h"

namespace easel {

struct Program {
  std::vector<std::string> command;  // no shell reads it
  std::map<std::string, std::string> environment;
  Path folder;  // if empty, a new empty one
  std::string input;
  Milliseconds timeout;
};

struct ProgramEnd {
  bool succeeded() const { return how.empty(); }
  // "<name> exited with status 1: <the end of what it said>"
  Failure failure(std::string_view name, std::string_view said) const;

  std::string how;  // empty after exit status 0
  std::string output;
  std::string error_output;

  EASEL_MEMBERS(how, output, error_output)
};

// Fails as `not_found` if there is no such program. The program and all that it started are killed
// once it ends, its time is up, the task is cancelled or this process dies.
Task<Result<ProgramEnd>> run_program(EventLoop& loop, Program program);

}  // namespace easel
