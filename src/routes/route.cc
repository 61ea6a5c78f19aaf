#include "routes/route.h"

#include "base/limits.h"

namespace easel {
namespace {

std::optional<std::string> check_path(const Json& path) {
  return PathPattern::check(path.get_ref<const std::string&>());
}

}  // namespace

std::vector<Field> route_setting_fields() {
  const std::array types = {media_type::json, media_type::form, media_type::multipart,
                            media_type::bytes, media_type::text};
  return {
      required("method", shape::choice({"GET", "POST", "PUT", "PATCH", "DELETE"}).ignoring_case()),
      required("path", shape::text().at_most(2000).where(check_path),
               "Such as /users/:id or /files/*rest."),
      optional("timeoutSeconds", shape::integer().between(1, limits::timeout_seconds_max))
          .defaults_to(30),
      optional("acceptedContentTypes", shape::list(shape::choice_of(types)).at_least(1))
          .defaults_to(Json::array({media_type::json})),
      optional("cors", Cors::shape().or_null())};
}

Route::Route(std::string project, const Json& settings, std::shared_ptr<const Plan> canvas_plan)
    : project_id(std::move(project)),
      method(text_member(settings, "method")),
      path(text_member(settings, "path")),
      timeout(settings.at("timeoutSeconds").get<int>()),
      accepted_types(settings.at("acceptedContentTypes").get<std::vector<std::string>>()),
      plan(std::move(canvas_plan)) {
  if (const Json& setting = member(settings, "cors"); setting.is_object()) cors.emplace(setting);
}

}  // namespace easel
