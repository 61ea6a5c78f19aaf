#pragma once

#include <optional>

#include "supervisor/tools/tool.h"

namespace easel {

// What the call's arguments name. For a deletion, it must be looked up beforehand.
AuditTarget subject_of(const Call& call);

// Writes the call into the audit log, once. `perform` does that for every tool but the readers. A
// tool that makes its own transactions calls it inside the one that counts.
void audit(const Call& call, const Json& result, std::optional<AuditTarget> subject = {});

}  // namespace easel
