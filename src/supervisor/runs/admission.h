#pragma once

#include "supervisor/runs/run_states.h"

namespace easel {

// Whether a queued run may go to a worker now. One that may not is held behind its concurrency
// limit, made to wait for its rate, queued for other nodes or cancelled. It is a part of a
// Committer's job.
bool admit(Session& session, RunStates& states, RunRecord& run);

}  // namespace easel
