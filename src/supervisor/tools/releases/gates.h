#pragma once

// What a version must pass before it goes into production.

#include <string>
#include <vector>

#include "supervisor/tools/releases/needs.h"

namespace easel {

using Gates = std::vector<GateOutcome>;

// Runs the gates that need no test run.
Gates run_gates(Session& session, const Item& item, const Version& version, const Needs& needs);
// Lists the pending migrations. It fails only once they have been tried.
GateOutcome migrations_gate(const std::vector<MigrationPlan>& plans, const Result<>& outcome = {});
Gates failed_gates(const Gates& gates);

}  // namespace easel
