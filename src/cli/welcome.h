#pragma once

#include "supervisor/supervisor.h"

namespace easel {

// What `easel serve` prints once it is ready: its addresses, and lines to paste into a shell.
std::string welcome_text(Supervisor& server, std::string_view admin_url);

}  // namespace easel
