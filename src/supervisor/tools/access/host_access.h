#pragma once

// Host blocks act as the server's user, so only an admin or a token made with --host may steer one.

#include <string>
#include <vector>

#include "supervisor/tools/tool.h"

namespace easel {

bool may_use_host(const Token& caller);

// For running a draft, or pointing a trigger at it.
Result<> check_may_run(const Call& call, const Item& item);
Result<> check_may_run(const Call& call, const std::string& project_id, const Snapshot& snapshot);

// For changing an item that is in the store. `canvas` is what it is about to hold, if that changes.
Result<> check_may_change(const Call& call, const Item& item, const Canvas& canvas = {});

// The ids of the project's draft routes that the caller may not run.
std::vector<std::string> routes_closed_to(Session& session, const Token& caller,
                                          const std::string& project_id);

}  // namespace easel
