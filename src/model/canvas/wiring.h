#pragma once

#include "model/canvas/block_spec.h"

namespace easel {

// Where an op says that an edge starts.
struct Outlet {
  const Block& block;
  const BlockSpec& spec;
  std::string handle;  // as written; empty for the block's default
};

// Both return the edge. Cycles are not looked for here.
Result<Edge> add_edge(Canvas& canvas, const Outlet& from, const Block& to);
Result<Edge> remove_edge(Canvas& canvas, const Outlet& from, const Block& to);

// The error names one of the cycles.
Result<> refuse_cycles(const Canvas& canvas);

}  // namespace easel
