#pragma once

// What the blocks that use an integration share.

#include "runtime/connectors/connector.h"
#include "runtime/connectors/datum.h"
#include "runtime/engine/step.h"

namespace easel {

Field connection_field(std::string_view built_in_name);

Task<Result<Connector*>> find_connector(const Step& step, const Expr& connection, Group group);

// It lives as long as the run.
template <class Interface>
Task<Result<Interface*>> connector_of(const Step& step, const Expr& connection) {
  co_return static_cast<Interface*>(
      CO_TRY(co_await find_connector(step, connection, Interface::group)));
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
