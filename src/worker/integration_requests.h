#pragma once

// What tools have a worker do on an integration, since the supervisor touches none. Each errand
// makes connections of its own.
//
//   {type: "test", integration}
//   {type: "schema", integration, tables}
//   {type: "names", integration, probes}        see runtime/connectors/sql/name_check.h
//   {type: "kv_get", integration, key}          gives {value, ttlSeconds}
//   {type: "migrate", databases: [{integration, scripts: [{id, name, sql}]}]}

#include "runtime/connectors/connector.h"

namespace easel {

Task<Result<Json>> run_errand(EventLoop& loop, Json errand);

// `definition` is an integration as a Publication has it.
Result<std::unique_ptr<Connector>> connector_from(EventLoop& loop, const Json& definition);

}  // namespace easel
