#pragma once

// The parts of a canvas that a test can take: its blocks by key, and its branches as "key.handle".

#include <string>
#include <vector>

#include "model/canvas/catalog.h"

namespace easel {

std::string branch_name(std::string_view key, Handle handle);

// All of them, in the order of the blocks.
std::vector<std::string> testable_parts(const Canvas& canvas, const Catalog& catalog);

// Those of `after` whose behaviour the diff may change.
std::vector<std::string> changed_parts(const Canvas& after, const Json& diff,
                                       const Catalog& catalog);

}  // namespace easel
