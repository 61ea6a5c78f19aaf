#pragma once

#include "worker/published.h"

namespace easel {

Task<DevReply> serve_dev_request(Runtime& runtime, const Published& published, DevRequest request);

}  // namespace easel
