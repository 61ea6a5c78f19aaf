#pragma once

#include <string>

#include "model/canvas/canvas.h"
#include "model/canvas/catalog.h"

namespace easel {

// `graph` is `{name?, nodes, edges?}` or a Drawflow export. Whether the nodes' parameters are valid
// is for validate() to say.
Result<Canvas> read_flow_file(const Json& graph, const Catalog& catalog);

Json write_flow_file(const std::string& name, const Canvas& canvas);

}  // namespace easel
