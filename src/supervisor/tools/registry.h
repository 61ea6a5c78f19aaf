#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// The build writes this, from the files named *_tools.cc.
std::vector<std::vector<Tool> (*)()> declared_tools();

// In an order that stays the same.
const std::vector<Tool>& all_tools();
const Tool* find_tool(std::string_view name);
Failure unknown_tool(std::string_view name);

// The one way to run a tool. It enforces the tool's role, its arguments and its need for approval,
// and ends once the workers have what the tool changed. An error's message is ready to be shown.
Task<Result<Json>> call_tool(Supervisor& server, Token caller, std::string name, Json arguments);

// Two of its parts, for a tool that makes a call of its own.
Result<> check_arguments(const Tool& tool, Json& arguments);
Task<Result<Json>> run_or_defer(const Call& call);

// Whoever holds the data folder's lock acts as this.
Token local_admin();

// The id of the caller as whom an allowed Telegram user decides.
inline constexpr std::string_view telegram_caller_id = "telegram";

}  // namespace easel
