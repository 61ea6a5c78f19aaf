#pragma once

#include "runtime/connectors/variant.h"
#include "supervisor/tools/tool.h"

namespace easel {

// The argument in which an import passes the id that it has chosen for a new integration. No other
// caller can set it.
inline constexpr const char* reserved_id_argument = "reservedId";

Field integration_argument();

// The one that the argument `integrationId` names, by its id or its name.
Result<IntegrationRecord> named_integration(const Call& call);
// The same, where it must be of one group.
Result<IntegrationRecord> named_integration(const Call& call, Group group);

// The argument `field` as settings that this caller may give. `stored` is what they replace.
Result<Json> given_settings(const Call& call, const char* field,
                            const IntegrationRecord& integration, const Json& stored);

}  // namespace easel
