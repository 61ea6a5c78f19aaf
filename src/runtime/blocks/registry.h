#pragma once

#include "model/canvas/catalog.h"
#include "runtime/engine/block_type.h"

namespace easel {

// The build writes this, from the files named *_block.cc.
std::vector<BlockType (*)()> declared_blocks();

// A catalog of the built-in types, ordered by name.
Catalog built_in_catalog();

// Every custom block's type gives the one BlockType that calls it.
const BlockType* find_block_type(std::string_view type);

}  // namespace easel
