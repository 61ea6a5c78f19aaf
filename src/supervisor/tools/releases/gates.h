#pragma once

// What a version must pass before it goes into production.

#include <string>
#include <vector>

#include "supervisor/tools/releases/needs.h"

namespace easel {

// It may be given `items` and `refs` too.
Json gate(const char* name, const char* status, const std::string& message);

// Those that need no test to run.
Json run_gates(Supervisor& server, const Item& item, const Version& version, const Needs& needs);
// Lists the pending migrations. It fails only once they have been tried.
Json migrations_gate(const std::vector<MigrationPlan>& plans, const Result<>& outcome = {});
Json failed_gates(const Json& gates);

}  // namespace easel
