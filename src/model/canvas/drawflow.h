#pragma once

#include "model/canvas/catalog.h"

namespace easel {

// The flow file that a Drawflow export stands for. The nodes' `html` is dropped.
Result<Json> from_drawflow(const Json& exported, const Catalog& catalog);

}  // namespace easel
