#pragma once

#include <string>

namespace easel {

// A UUIDv7: unique, and ordered by the millisecond in which it was made.
std::string new_id();

}  // namespace easel
