#pragma once

#include "supervisor/sessions/session.h"

namespace easel {

// What `easel serve` prints once it is ready: its addresses, and lines to paste into a shell.
std::string welcome_text(Session& session);

}  // namespace easel
