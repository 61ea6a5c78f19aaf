#pragma once

// A suite's assertions. They look at an outcome: `{status, headers, body, time}` for a route, and
// `{successful, output, error, time}` for a workflow or a flow. The targets `schema` and `customJs`
// need a run, so only check_assertion knows them.

#include <string>
#include <vector>

#include "model/schema/schema.h"

namespace easel {

Schema assertion_schema();

// An error starts with the name of the field.
Result<> check_assertion(const Json& assertion, bool is_for_route);

// False for one that only says what must not be, which a run that crashed would pass.
bool expects_something(const Json& assertion);

// The names of its members that are filled in, though nothing depends on them.
std::vector<std::string> unread_parts_of(const Json& assertion);

// Why the assertion fails, or "".
std::string evaluate_assertion(const Json& assertion, const Json& outcome);

// Why it could never hold of an outcome of this form, such as for a path that leads nowhere, or "".
std::string why_assertion_cannot_hold(const Json& assertion, const Json& outcome);

}  // namespace easel
