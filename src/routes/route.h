#pragma once

#include "engine/plan.h"
#include "routes/cors.h"
#include "routes/path_pattern.h"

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

// A route as a worker serves it. It never changes.
struct Route {
  // `settings` has the fields of route_setting_fields(), with their defaults filled in.
  Route(std::string project, const Json& settings, std::shared_ptr<const Plan> canvas_plan);

  std::string project_id;
  std::string method;
  PathPattern path;
  std::chrono::seconds timeout;
  std::vector<std::string> accepted_types;
  std::optional<Cors> cors;
  std::shared_ptr<const Plan> plan;
};

}  // namespace easel
