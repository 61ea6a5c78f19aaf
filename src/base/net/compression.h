#pragma once

#include "base/net/http_message.h"

namespace easel {

// Compresses the body where the caller takes gzip and it is worth it.
void compress_if_accepted(const Headers& request_headers, HttpResponse& response);

}  // namespace easel
