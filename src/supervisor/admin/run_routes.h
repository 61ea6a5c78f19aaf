#pragma once

#include <string_view>

#include "base/net/http_message.h"
#include "supervisor/tools/services.h"

namespace easel {

inline constexpr std::string_view runs_prefix = "/api/runs/";

// GET <id>/flow_snapshot.json, GET <id>/steps.json and POST <id>/retry?mode=.
Task<HttpResponse> serve_run_route(const Services& services, Token caller, HttpRequest request);

}  // namespace easel
