#pragma once

// A test suite's definition: what save_test_suite takes, and a worker runs.

#include <map>
#include <string>
#include <vector>

#include "model/canvas/catalog.h"
#include "model/routes/request_builder.h"

namespace easel {

std::vector<Field> suite_fields();

// What those fields cannot tell one by one. An error starts with its place.
Result<> check_suite(const Json& fields, Kind kind);
// One entry of `hooks`. `place` starts an error.
Result<> check_hook(const Json& hook, const Canvas& canvas, const Catalog& catalog,
                    const std::string& place);

// False for a block that only a script can hook, and then only to change its input.
bool can_be_skipped(const BlockSpec& spec);
// The way out of a block that is skipped, unless the hook names another.
Handle skipping_handle(const BlockSpec& spec);

// `settings` are the route's.
Result<BuiltRequest> request_of(const Json& fields, const ItemSettings& settings);

}  // namespace easel
