// The text of an HTTP body, read as a browser reads it.

#pragma once

#include "base/charset.h"
#include "base/net/header_value.h"

namespace easel {

// By its byte order mark, its type's charset, or the one that its own markup declares, and else as
// UTF-8. An unknown charset is refused along with bad bytes.
Result<std::string> body_text(std::string_view bytes, const HeaderValue& type, BadBytes bad_bytes);

// The same for a piece of a body, which has no mark and no markup.
Result<std::string> labelled_text(std::string_view bytes, const std::string& label,
                                  BadBytes bad_bytes);

// Many servers add a charset to every type, so that alone does not make a body text.
bool is_text_body(std::string_view bytes, const HeaderValue& type);

}  // namespace easel
