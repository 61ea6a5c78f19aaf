#pragma once

#include "model/schema/schema.h"

namespace easel {

// A module that exports a type for each of the schemas, which must have names, and for each named
// one inside them. It is left to a formatter to indent it.
std::string typescript_module(const std::vector<Schema>& schemas);

}  // namespace easel
