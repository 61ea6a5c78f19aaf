#pragma once

#include "runtime/engine/plan.h"
#include "model/routes/cors.h"
#include "model/routes/path_pattern.h"
#include "model/routes/route_schema.h"

namespace easel {

namespace media_type {
inline constexpr std::string_view json = "application/json";
inline constexpr std::string_view form = "application/x-www-form-urlencoded";
inline constexpr std::string_view multipart = "multipart/form-data";
inline constexpr std::string_view bytes = "application/octet-stream";
inline constexpr std::string_view text = "text/plain";
}  // namespace media_type

// The settings that a version of a route holds, as save_route takes them.
std::vector<Field> route_setting_fields();
// What those fields cannot tell one by one.
Result<> check_route_settings(const Json& settings);

// What the entrypoint of a route with these settings gives.
Forecast foresee_body(const Json& settings);

// A route as a worker serves it. It never changes.
struct Route {
  // `settings` has the fields of route_setting_fields(), with their defaults filled in.
  Route(std::string project, const Json& settings, std::shared_ptr<const Plan> canvas_plan,
        const CompiledScripts& validators);

  // True if a request goes straight to the canvas, with no schema and no middleware.
  bool is_bare() const {
    return !body_schema && !query_schema && !params_schema && before.empty() && after.empty() &&
           !trial_params;
  }

  std::string project_id;
  std::string method;
  PathPattern path;
  std::chrono::seconds timeout;
  std::vector<std::string> accepted_types;
  std::optional<Cors> cors;
  std::optional<Schema> body_schema;
  std::optional<Schema> query_schema;
  std::optional<Schema> params_schema;
  std::shared_ptr<const Plan> plan;
  // `{revision, version}`, which each of its recordings notes. Null where it is not recorded.
  Json recorded_as;
  // Set for blocks that are only tried out: their `params`. Their last output is then the reply,
  // whatever it is.
  std::optional<Json> trial_params;
  // The ids of its middlewares, in the order that they run.
  std::vector<std::string> before;
  std::vector<std::string> after;
};

}  // namespace easel
