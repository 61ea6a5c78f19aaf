#pragma once

// What differs by meaning, and never by position. A diff is a list of
// `{change, key?, field?, line?, before?, after?}`, where `change` is one of these:
//
//   block_added, block_removed   the block, as {type, data}
//   field_changed                a value in a block's data
//   script_changed               one stretch of the lines of a script or a long text
//   edge_added, edge_removed     the edge in words; `key` and `field` are its block and handle, and
//                                `to` is where it leads
//   edges_reordered              the blocks behind a handle that holds several edges
//   setting_changed              a value outside the canvas

#include <string>

#include "model/canvas/catalog.h"

namespace easel {

Json diff_canvases(const Canvas& before, const Canvas& after, const Catalog& catalog);
Json diff_settings(const Json& before, const Json& after);

// For a person. Users' text is quoted or indented, so that none can pass for a line of the diff.
std::string diff_in_words(const Json& diff);

}  // namespace easel
