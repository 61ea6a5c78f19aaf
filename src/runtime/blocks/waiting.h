#pragma once

// What the blocks that take long share.

#include <cstdint>
#include <string>

#include "protocol/to_supervisor.h"
#include "runtime/engine/block_type.h"

namespace easel {

// Validation keeps such blocks off routes, but a custom block can change after that.
Result<> require_durable_run(const Step& step);
// The same for a block during which the run may leave memory.
Result<> require_freedom_to_wait(const Step& step);

// Waits until the supervisor has settled what `request` names. Nothing if its deadline came first.
Task<Result<std::optional<std::string>>> wait_for_data(const Step& step, std::string description,
                                                       OpenWait request);

// Step::text(), through Step::once().
Task<Result<std::string>> text_once(const Step& step, std::string name, const Expr& expr);

Field seconds_field(const char* name, std::int64_t fallback, const char* help = "");

}  // namespace easel
