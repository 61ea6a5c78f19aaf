#pragma once

#include <string>

namespace easel {

// docs/blocks.md and docs/tools.md, from the registries.
std::string block_reference();
std::string tool_reference();

}  // namespace easel
