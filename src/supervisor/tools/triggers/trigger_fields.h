#pragma once

#include <vector>

#include "supervisor/tools/tool.h"

namespace easel {

// The arguments of save_trigger that a trigger keeps as its fields.
std::vector<Field> trigger_fields();

// The trigger as the call would leave it. All is checked but the connection to its broker.
Result<Trigger> compose_trigger(const Call& call);

// Of the fields that the trigger's type, or its other fields, leave unread.
Warnings unread_trigger_fields(const Call& call, const Trigger& trigger);

// The one that the argument `triggerId` names.
Result<Trigger> named_trigger(const Call& call);

}  // namespace easel
