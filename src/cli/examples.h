#pragma once

#include <span>

#include "base/asset.h"
#include "supervisor/tools/services.h"

namespace easel {

// The files of examples/routes. Each has the arguments of save_route as `route`, and `ops`.
std::span<const Asset> example_assets();
// The files of examples/middlewares. Each has a `middleware`, its one `block`, and that block's
// `ops`.
std::span<const Asset> example_middleware_assets();
// The files of examples/migrations, for the database `main`.
std::span<const Asset> example_migration_assets();

// The files of examples/flows. They are saved as drafts.
std::span<const Asset> example_flow_assets();

// Builds and promotes them in the first project, with the tools that anyone would use.
Task<Result<>> install_examples(const Services& services);

}  // namespace easel
