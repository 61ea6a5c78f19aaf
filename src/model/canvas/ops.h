#pragma once

#include "model/schema/schema.h"

namespace easel {

// The `ops` of edit_canvas.
Shape ops_shape();

Shape coordinate_shape();
// `{x, y}`
Shape position_shape();

}  // namespace easel
