#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of inspection_tools.cc do.

Task<Result<Json>> test_integration_connection(const AsyncCall& call);
Task<Result<Json>> get_integration_schema_details(const AsyncCall& call);
Task<Result<Json>> list_tables(const AsyncCall& call);
Task<Result<Json>> read_table(const AsyncCall& call);
Task<Result<Json>> kv_get(const AsyncCall& call);

}  // namespace easel
