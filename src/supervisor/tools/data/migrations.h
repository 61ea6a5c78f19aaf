#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of migration_tools.cc do.

Task<Result<Json>> save_migration(const AsyncCall& call);
Task<Result<Json>> list_migrations(const AsyncCall& call);
Task<Result<Json>> delete_migration(const AsyncCall& call);

}  // namespace easel
