#pragma once

#include "model/integrations/integration.h"
#include "runtime/connectors/sql/session.h"

namespace easel {

// Asks the database about names, and changes nothing.
Task<Result<NameReport>> check_names(SqlDatabase& database, std::vector<NameProbe> probes);

}  // namespace easel
