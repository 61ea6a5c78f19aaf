#pragma once

#include "model/schema/schema.h"

namespace easel {

// The `ops` of edit_canvas.
Schema ops_schema();

Schema coordinate_schema();
// `{x, y}`
Schema position_schema();

}  // namespace easel
