#pragma once

#include "runtime/engine/undeclared_fields.h"
#include "worker/routes/request_body.h"

namespace easel {

// For a route with a body schema. It reads the body again, since scripts may have changed theirs.
Result<UndeclaredFields> find_undeclared_fields(Realm& realm, const Route& route,
                                                const HttpRequest& request);

}  // namespace easel
