#pragma once

#include <span>

#include "model/canvas/block_spec.h"

namespace easel {

// Block types as data, from which the editor makes its palette and forms.
// web/src/api/declarations.ts has the types.
Json declare_blocks(std::span<const BlockSpec* const> specs);

}  // namespace easel
