#pragma once

#include <set>

#include "model/canvas/canvas.h"

namespace easel {

// The nearest place that a file or an edit may name, so that what Easel places can be read again.
Position within_bounds(Position place);

// Gives the named blocks a free place beside what leads to them. The others stay where they are.
void place(Canvas& canvas, const std::set<std::string>& keys);

// Places every block afresh, from left to right.
void lay_out(Canvas& canvas);

}  // namespace easel
