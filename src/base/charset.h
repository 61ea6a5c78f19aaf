#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace easel {

enum class BadBytes { refuse, replace };

// Text in the named charset as UTF-8. An empty name means UTF-8.
Result<std::string> decode_text(std::string_view bytes, const std::string& charset,
                                BadBytes bad_bytes);

// The charset that a browser reads under this label, which is often a larger one than the label
// names. Empty for a label that it does not know.
std::string browser_charset(std::string_view label);

// The charset that a byte order mark at the start names, or "".
std::string marked_charset(std::string_view bytes);

// Both turn what is malformed into U+FFFD.
std::u16string to_utf16(std::string_view utf8);
std::string to_utf8(std::u16string_view utf16);

// For comparing without regard to letter case, in any script.
std::string fold_case(std::string_view utf8);

// For searching: also the same whichever way an accent or a wide letter was typed.
std::string search_form(std::string_view utf8);

bool is_utf8(std::string_view bytes);

// True if every byte is ASCII and none is NUL.
bool is_plain_ascii(std::string_view bytes);

}  // namespace easel
