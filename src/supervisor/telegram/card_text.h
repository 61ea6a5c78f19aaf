#pragma once

#include <string>
#include <vector>

#include "supervisor/store/approvals.h"

namespace easel {

// The messages that show an approval. The first line is the server's own, and the buttons go on the
// last message.
std::vector<std::string> card_parts(const Approval& approval);
Json card_buttons(const Approval& approval);

// The last message, once a press of its buttons may have been lost.
std::string reminding_card(const Approval& approval);
// The last message, once the approval is settled.
std::string settled_card(const Approval& approval);

}  // namespace easel
