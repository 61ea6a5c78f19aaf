#pragma once

// Callers' passwords, tokens and cookies. No declaration marks them, so they go by their names.

#include <span>
#include <string_view>

#include "base/json.h"

namespace easel {

bool is_credential_name(std::string_view name);

// Masks each member with such a name, and its value wherever else it turns up in the parts. Text
// that holds JSON, whole or cut, is looked into.
void hide_credentials(std::span<Json* const> parts);

}  // namespace easel
