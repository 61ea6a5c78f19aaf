#pragma once

#include <chrono>
#include <optional>

#include "model/canvas/inferred_type.h"
#include "model/items/item_settings.h"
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
// Checks what those fields cannot check one by one.
Result<> check_route_settings(const Document<ItemSettings>& settings);

// What the entrypoint of a route with these settings gives.
InferredType infer_body(const Document<ItemSettings>& settings);

// A route's settings, parsed for serving it and for describing it.
struct RouteSettings {
  // `settings` have their defaults filled in.
  explicit RouteSettings(const Document<ItemSettings>& settings);

  std::string method;
  PathPattern path;
  std::chrono::seconds timeout;
  std::vector<std::string> accepted_types;  // in lower case
  std::optional<Cors> cors;
  std::optional<RouteSchema> body_schema;
  std::optional<RouteSchema> query_schema;
  std::optional<RouteSchema> params_schema;
  MiddlewareChains middlewares;
};

}  // namespace easel
