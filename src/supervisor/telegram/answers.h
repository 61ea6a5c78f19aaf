#pragma once

#include "supervisor/telegram/bot.h"
#include "supervisor/tools/services.h"

namespace easel {

// Decides an approval if the update is an allowed user's press of a button, or reply to an editable
// card. It fails only where the update should come again.
Task<Result<>> take_update(const Services& services, TelegramBot& bot, Json update);

}  // namespace easel
