#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/canvas/catalog.h"

namespace easel {

struct Copy {
  Json keys = Json::object();  // the new key of each block, by its old one
  std::string first;           // the new key of the first that no copied edge enters
  std::vector<std::string> warnings;
};

// Adds to `target` the blocks of `source` that `keys` names, or all, and the edges among them. The
// entrypoint and the error handler stay behind. `corner` is where the top left of the copy goes, or
// else it goes below what is there.
Result<Copy> copy_blocks_into(Canvas& target, const Canvas& source,
                              const std::vector<std::string>& keys, std::optional<Position> corner,
                              const Catalog& catalog);

}  // namespace easel
