#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace easel {

// A page as text, decoded by the charset that its header or its own markup declares. With
// `strips_markup`, HTML and XML give only what a reader would see.
Result<std::string> page_text(std::string_view bytes, std::string_view content_type,
                              bool strips_markup);

}  // namespace easel
