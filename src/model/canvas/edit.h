#pragma once

#include <functional>
#include <set>

#include "model/canvas/catalog.h"

namespace easel {

struct Edit {
  Canvas canvas;
  std::vector<std::string> changes;  // one line for each thing done
  std::set<std::string> named;       // the keys of the blocks in those lines
  Json refs = Json::object();        // the key that each ref got
  std::set<std::string> written;     // the blocks whose data the ops wrote
  bool has_connected = false;
};

// A block as it was just before its removal, for restore_block.
using FindRemoved = std::function<std::optional<Block>(const std::string& key)>;

// Applies `ops`, which fit ops_schema(), in order. An op that would break the graph refuses them
// all. Whether the blocks' data is valid is for validate() to say.
Result<Edit> apply_ops(Canvas canvas, const Json& ops, const Catalog& catalog,
                       const FindRemoved& find_removed);

}  // namespace easel
