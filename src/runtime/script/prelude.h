#pragma once

#include "base/asset.h"
#include "runtime/script/context.h"

namespace easel {

// The bundles built from prelude/src.
std::span<const Asset> prelude_assets();

// Evaluates one of them, and gives what it exports.
Result<Value> load_bundle(Context& context, std::string_view name);

}  // namespace easel
