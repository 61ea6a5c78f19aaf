#pragma once

#include "runtime/engine/step.h"

namespace easel {

// The scheduler of routes, workflows and custom blocks: one block after another, each output being
// the next input.
Task<Result<ChainEnd>> run_chain(Run& run, Frame frame, const Node* first, Value input);

struct CanvasEnd : ChainEnd {
  // True if the error chain ran, and reached no response.
  bool is_failure() const { return handled && !status; }

  std::optional<Error> handled;  // what the error chain ran for, if it did
};

// Runs the frame's plan from its entrypoint, and its error chain if that fails.
Task<Result<CanvasEnd>> run_canvas(Run& run, Frame frame, Value input);

// False for what passes through `retry`, `settle` and error handlers.
bool can_be_caught(const Error& error);
// True for what passes through a transaction too.
bool ends_the_run(const Error& error);

}  // namespace easel
