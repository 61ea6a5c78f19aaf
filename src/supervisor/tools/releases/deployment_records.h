#pragma once

#include "supervisor/tools/releases/proposal.h"

namespace easel {

// The statuses of a deployment that has not ended.
namespace deployment_status {
inline constexpr const char* testing = "pending";
inline constexpr const char* awaiting = "awaiting_approval";
}  // namespace deployment_status

// Stores it. A deployment keeps its id from its tests, through its approval, to its end.
Deployment record_deployment(const Call& call, const Proposal& proposal, const char* status,
                             const std::string& approval_id);

// As the caller may see it.
Json describe(const Call& call, Deployment deployment);

}  // namespace easel
