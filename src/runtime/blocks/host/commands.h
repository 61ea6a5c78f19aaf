#pragma once

#include <string>

#include "runtime/engine/block_type.h"
#include "runtime/host/program.h"

namespace easel {

Outcome outcome_of(const ProgramEnd& end);

// Runs it in the workroot, with `program.environment` on top of the server's. The output is what it
// wrote to stdout, and any exit status but 0 fails the step.
Task<Result<Next>> run_command(const Step& step, std::string name, Program program);

}  // namespace easel
