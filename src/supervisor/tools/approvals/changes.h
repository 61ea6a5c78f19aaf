#pragma once

// Tool calls that wait for a person, because production would notice them.

#include "supervisor/tools/tool.h"

namespace easel {

// Stores the call, and gives the answer for its caller. A call that would fail is refused instead.
Result<Json> defer_change(const Call& call, const Change& change);

// Stores the approval, and tells those who listen.
void save_change(Supervisor& server, const Approval& approval);

// Closes the approval if its time is up, its token is revoked or its message is no longer true.
void close_if_stale(Supervisor& server, Approval& approval);
void close_stale_changes(Supervisor& server);

// Runs the stored call, as the token that made it.
Task<Result<Json>> apply_change(Supervisor& server, Approval approval);

}  // namespace easel
