#pragma once

// What a version must pass before it goes into production.

#include <string>
#include <vector>

#include "tools/releasing/needs.h"

namespace easel {

// It may be given `items` and `refs` too.
Json gate(const char* name, const char* status, const std::string& message);

// Those that need no test to run.
Json run_gates(Supervisor& server, const Item& item, const Version& version, const Needs& needs);
// Lists the pending migrations. It fails only once they have been tried.
Json migrations_gate(const std::vector<MigrationPlan>& plans, const Result<>& outcome = {});
Json failed_gates(const Json& gates);

// Fails if production serves this route and another one at the same host, method and path.
Result<> check_live_path(Store& store, const Item& route);

// Fails if another of the project's drafts has the route's method and path.
Result<> check_draft_path(Store& store, const Item& route);
// Both take a route's settings.
bool take_same_requests(const Json& left, const Json& right);
std::string method_and_path(const Json& settings);

}  // namespace easel
