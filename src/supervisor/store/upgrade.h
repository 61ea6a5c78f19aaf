#pragma once

// Brings what store format 6 and export format 1 hold to today's rules. Their data may never have
// been valid, so nothing here relies on its schema. What this does is fixed, like a migration.

#include <string_view>

#include "supervisor/store/database.h"

namespace easel {

// A read skipped each condition whose value was undefined. Where a script spells that word out,
// the skipping was meant, and the condition becomes optional.
void upgrade_block(std::string_view type, Json& data);

// A route's schemas ignored a rule or a member of another type. A bound gets the name that its type
// has for it, and the rest goes.
void upgrade_settings(Json& settings);

// Both, for every canvas and all settings in the store.
void upgrade_definitions(Database& database);

}  // namespace easel
