#pragma once

#include "base/result.h"

namespace easel {

// Replaces the one occurrence of `old_text`, and says where the new text is: "line 3" or
// "lines 12–14". An error says where there are several, or shows the closest lines.
Result<std::string> replace_once(std::string& text, std::string_view old_text,
                                 std::string_view new_text);

}  // namespace easel
