#pragma once

// The gates `tests` and `coverage`.

#include <string>
#include <vector>

#include "supervisor/tools/releases/gates.h"
#include "supervisor/tools/releases/proposal.h"

namespace easel {

// The item, and the live items that use it. Callers do not pin a callee's version, so promoting it
// changes them too.
std::vector<Item> affected_items(Store& store, const Item& item);

// Those of them that have suites, as production would be with the version.
Result<std::vector<TestTarget>> targets_to_test(Session& session, const Item& item,
                                                const Version& version);

// It changes with anything that could change the suites' results, apart from values and data.
std::string digest_of(Session& session, const Item& item, const std::vector<TestTarget>& targets);

// Both gates, from the suites that ran. There may have been none.
Gates test_gates(Session& session, const Proposal& proposal, const std::vector<SuiteRun>& runs);
// Both, where none could run. `status` is that of `tests`.
Gates untested_gates(GateStatus status, const std::string& reason);

}  // namespace easel
