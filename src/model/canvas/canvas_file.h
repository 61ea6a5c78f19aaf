#pragma once

// A canvas in an exported project. What it does and where its blocks lie are kept apart, and each
// comes out the same whatever order it was built in.

#include "model/canvas/catalog.h"

namespace easel {

// `{blocks: {key: {type, data}}, edges: [{from, handle?, to}]}`
Json write_canvas_file(const Canvas& canvas);
// `{positions: {key: {x, y}}, lastNumbers}`
Json write_layout_file(const Canvas& canvas);

// Whether the blocks' data is valid is for validate() to say.
Result<Canvas> read_canvas_file(Kind kind, const Json& file, const Catalog& catalog);
// A block that `layout` leaves out lies where it does on `earlier`, or else gets a free place.
Result<> apply_layout_file(Canvas& canvas, const Json& layout, const Canvas& earlier);

}  // namespace easel
