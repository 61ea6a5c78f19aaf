#include "supervisor/tools/data/integration_arguments.h"

#include "model/schema/check.h"
#include "supervisor/definitions/integration_settings.h"

namespace easel {

Field integration_argument() { return required("integrationId", schema::text(), "Or its name."); }

Result<IntegrationRecord> named_integration(const Call& call) {
  const std::string& wanted = call.text("integrationId");
  std::optional<IntegrationRecord> found = call.store().integrations.find(wanted);
  if (const Result<Project> project = call.project(); !found && project)
    found = call.store().integrations.find_by_id_or_name(project->id, wanted);
  if (!found || !call.reaches(found->project_id))
    return about_field("integrationId", not_found("Integration"));
  return std::move(*found);
}

Result<IntegrationRecord> named_integration(const Call& call, Group group) {
  IntegrationRecord integration = TRY(named_integration(call));
  if (integration.group == name_of(group)) return integration;
  return invalid_field("integrationId", "{} is a {} integration, not a {} one", integration.name,
                       integration.group, name_of(group));
}

Result<Json> given_settings(const Call& call, const char* field,
                            const IntegrationRecord& integration, const Json& stored) {
  if (!call.has(field)) return nullptr;
  const Variant& variant = *TRY(find_variant(integration.group, integration.variant));
  Json settings = with_secrets_kept(call[field], stored);
  coerce(schema::object(variant.settings), settings);
  TRY(check_settings(variant, settings, field));
  if (integration.is_shared && names_a_path(variant, settings)) return refuse_sqlite();
  if (call.caller.role < Role::admin && names_a_path(variant, settings)) {
    return about_field(field, fail(ErrorCode::forbidden,
                                   "You need the Admin role in this project to give an integration "
                                   "a file or socket path."));
  }
  for (const auto& [name, value] : settings.items()) {
    const std::string key = referenced_key(value);
    if (key.empty() || call.store().app_config.find_by_key(integration.project_id, key)) continue;
    return invalid_field(fmt::format("{}.{}", field, name),
                         "there is no app config key {}. Create it with save_app_config first.",
                         key);
  }
  return settings;
}

}  // namespace easel
