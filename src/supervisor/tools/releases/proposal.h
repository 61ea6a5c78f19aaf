#pragma once

#include <optional>
#include <string>
#include <vector>

#include "supervisor/tools/data/migrating.h"
#include "supervisor/tools/testing/test_job.h"

namespace easel {

// What a call of promote_version or rollback_version asks for, and how it stands at the gates.
struct Proposal {
  bool passes() const;

  bool is_rollback;
  Item item;
  Version version;
  Json diff;  // from the live version
  std::vector<GateOutcome> gates;
  std::vector<MigrationPlan> migrations;
  // The suites that have yet to run. While there are any, `gates` lacks theirs.
  std::vector<TestTarget> untested;
  std::string tested_digest;
};

// The argument in which the call names its deployment, once the suites have run. No outside caller
// can set it.
inline constexpr const char* tested_deployment_argument = "deploymentId";

Result<Proposal> propose(const Call& call);

// Either side is nothing for the state before the first version.
struct ItemState {
  Json settings = Json::object();
  Canvas canvas;
};
ItemState state_of(Store& store, const std::optional<Version>& version);
Json diff_states(Session& session, const Item& item, const ItemState& before,
                 const ItemState& after);

}  // namespace easel
