#pragma once

#include <span>

#include "model/canvas/block_spec.h"

namespace easel {

// Block types in words, as Markdown, for get_block_schemas and the reference page.

std::string type_table(std::span<const BlockSpec* const> specs);

// Each block's fields, handles, output and example, and then the schemas and marks that they use.
std::string contracts(std::span<const BlockSpec* const> specs);

}  // namespace easel
