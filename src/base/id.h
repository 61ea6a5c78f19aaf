#pragma once

#include <string>
#include <string_view>

namespace easel {

// A UUIDv7: unique, and ordered by the millisecond in which it was made.
std::string new_id();

// The same text gives the same UUID.
std::string uuid_from(std::string_view text);

}  // namespace easel
