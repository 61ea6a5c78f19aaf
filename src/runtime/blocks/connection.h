#pragma once

// What the blocks that use an integration share.

#include "runtime/connectors/connector.h"
#include "runtime/connectors/datum.h"
#include "runtime/engine/step.h"

namespace easel {

Field connection_field(std::string_view built_in_name);

Result<Connector*> find_connector(Run& run, const std::string& name, Group group);
Failure integration_is_gone();

// It lives as long as the run. It is null where a durable run repeats a step whose integration has
// gone since, and the journal has the answers.
template <class Interface>
Result<Interface*> connector_of(Run& run, const std::string& name) {
  return static_cast<Interface*>(TRY(find_connector(run, name, Interface::group)));
}

// `undefined` gives null.
Result<Datum> to_datum(Realm& realm, const Value& value);

// Runs a block's own code. If that lets a failure of the port through, the block fails with
// `failure`, and that as its cause.
Task<Result<Value>> run_own_code(const Step& step, const Expr& code, Port port,
                                 std::string failure);

// Where a payload comes from: `{source: "raw", value‡}` or `{source: "js", value: code}`.
Schema payload_schema();

}  // namespace easel
