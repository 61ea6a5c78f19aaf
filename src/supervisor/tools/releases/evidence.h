#pragma once

#include "supervisor/tools/releases/proposal.h"

namespace easel {

// Those that production has not had, with their SQL.
Json migration_list(const std::vector<MigrationPlan>& plans);
Schema pending_migrations_schema();

// All that the approver of a promotion or a rollback is shown, as data and in words.
Change describe_proposal(const Call& call, const Proposal& proposal);

}  // namespace easel
