#pragma once

// Shapes in words, for messages and the manual.

#include <string>
#include <vector>

#include "model/schema/schema.h"

namespace easel {

// For an error message: "a whole number", "a or b".
std::string expectation(const Shape& shape);

// In the manner of TypeScript: `string[]`, `{width: number}`. A † marks what takes `js:`, and a ‡
// what takes it at any depth.
std::string type_text(const Shape& shape);

// A Markdown list, with the help of each field.
std::string field_lines(const std::vector<Field>& fields);
// The named shapes that `shape` mentions at any depth, each once.
std::vector<const Shape*> named_shapes(const Shape& shape);

}  // namespace easel
