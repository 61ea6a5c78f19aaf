#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of dead_letter_tools.cc do.

Result<Json> list_dead_letters(const Call& call);
Task<Result<Json>> resend_dead_letters(const AsyncCall& call);
Result<Json> delete_dead_letters(const Call& call);

}  // namespace easel
