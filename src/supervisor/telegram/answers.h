#pragma once

#include "supervisor/supervisor.h"

namespace easel {

// Decides an approval if the update is an allowed user's press of a button, or reply to an editable
// card. It fails only where the update should come again.
Task<Result<>> take_update(Supervisor& server, Json update);

}  // namespace easel
