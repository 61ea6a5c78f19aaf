#pragma once

// Shapes as data, from which the editor makes its forms. web/src/api/declarations.ts has the types.

#include "model/schema/schema.h"

namespace easel {

// A named shape gives only its name.
Json declare(const Shape& shape);
// Hidden fields are left out.
Json declare(const std::vector<Field>& fields);

}  // namespace easel
