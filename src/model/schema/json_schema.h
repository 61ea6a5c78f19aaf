#pragma once

#include "base/json.h"
#include "model/schema/schema.h"

namespace easel {

// JSON Schema 2020-12.
Json json_schema(const Schema& schema);

}  // namespace easel
