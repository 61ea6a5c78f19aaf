#pragma once

#include "runtime/engine/block_type.h"

namespace easel {

// Runs any custom block: the one that the node's type names.
const BlockType& custom_call_type();

// How a call to one custom block looks on a canvas. `params` is its inputParams.
BlockSpec custom_call_spec(std::string type, std::string label, std::string description,
                           const Json& params);

// True for the names in a call's data that are not parameters.
bool is_reserved_in_call(std::string_view name);

}  // namespace easel
