#pragma once

#include <optional>

#include "supervisor/tools/tool.h"

namespace easel {

// What the call's arguments name. For a deletion, it must be looked up beforehand.
AuditTarget subject_of(const Call& call);

// Writes the call into the audit log. perform() does that, except for a tool that only reads or
// that audits itself.
void audit(const Call& call, const Json& result, std::optional<AuditTarget> subject = {});

Result<Json> list_audit(const Call& call);

}  // namespace easel
