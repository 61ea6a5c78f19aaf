#pragma once

// Tool calls that wait for a person, because production would notice them. A function that takes a
// Call or a Session is a part of an edit.

#include "supervisor/tools/services.h"
#include "supervisor/tools/tool.h"

namespace easel {

// Stores the call, and gives the answer for its caller. A call that would fail is refused instead.
Result<Json> defer_change(const Call& call, const Change& change);

// Stores the approval, and tells those who listen.
void save_change(Session& session, const Approval& approval);

// Both may need the edit lock, and otherwise only read. They close an approval if its time is up,
// its token is revoked or its message is no longer true.
Result<> close_if_stale(Session& session, Approval& approval);
Result<> close_stale_changes(Session& session);

// For a tool that waits, in the job that writes, since other edits may have come after its review.
// Below admin, `change` must be nothing, or just what the call's approval showed.
Result<> check_is_allowed(const Call& call, const std::optional<Change>& change);

// Runs the stored call, as the token that made it.
Task<Result<Json>> apply_change(const Services& services, Approval approval);

}  // namespace easel
