#pragma once

#include "model/canvas/catalog.h"

namespace easel {

struct ViewOptions {
  bool is_compact = false;
  bool has_positions = false;
  bool has_edge_objects = false;         // in place of texts such as "a_1 → b_1"
  std::vector<std::string> only_blocks;  // all if empty
};

// `{blocks, edges}`, as get_canvas shows them.
Result<Json> view_canvas(const Canvas& canvas, const Catalog& catalog, const ViewOptions& options);

// "a → b", or "if_1.success → b" where the block has several handles.
std::string edge_text(const Edge& edge, const BlockSpec* from);

}  // namespace easel
