#pragma once

#include "runtime/script/realm.h"
#include "worker/routes/route.h"

namespace easel {

// The body as blocks see it. A compressed body is inflated in `request` too. An error's code gives
// the status of the reply.
Result<Value> parse_request_body(Realm& realm, const Route& route, HttpRequest& request,
                                 std::size_t bytes_max);

// A fresh copy of the body, from a request that has passed parse_request_body.
Result<Value> read_request_body(Realm& realm, const Route& route, const HttpRequest& request);

}  // namespace easel
