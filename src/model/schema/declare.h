#pragma once

// Schemas as data, from which the editor makes its forms. web/src/api/declarations.ts has the
// types.

#include "model/schema/schema.h"

namespace easel {

// A named schema gives only its name.
Json declare(const Schema& schema);
// Hidden fields are left out.
Json declare(const std::vector<Field>& fields);

}  // namespace easel
