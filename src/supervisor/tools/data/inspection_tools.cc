#include "base/limits.h"
#include "base/text.h"
#include "supervisor/tools/data/integrations.h"

namespace easel {
namespace {

Task<Result<Json>> ask_development(const Call& call, IntegrationRecord integration, Json errand) {
  errand["integration"] = call.server.resolver().definition(integration, Environment::development);
  return call.server.send_errand(integration.project_id, Environment::development,
                                 std::move(errand));
}

Result<IntegrationRecord> integration_to_test(const Call& call) {
  if (call.has("integrationId")) return named_integration(call);
  if (!call.has("group") || !call.has("variant"))
    return invalid("give integrationId, or group, variant and config");
  const Variant& variant = *TRY(find_variant(call.text("group"), call.text("variant")));
  if (variant.name == "SQLite" && call.store().is_shared()) return refuse_sqlite();
  IntegrationRecord trial{"trial-" + call.text("group"), TRY(call.project()).id, "under test",
                          call.text("group"), variant.name};
  trial.settings.development = TRY(given_settings(call, "config", trial, nullptr));
  return trial;
}

Task<Result<Json>> test_integration_connection(const Call& call) {
  IntegrationRecord integration = CO_TRY(integration_to_test(call));
  Json errand = {{"type", "test"}};
  const Result<Json> tested =
      co_await ask_development(call, std::move(integration), std::move(errand));
  co_return tested ? Json{{"success", true}}
                   : Json{{"success", false}, {"error", tested.error().message}};
}

Task<Result<Json>> get_integration_schema_details(const Call& call) {
  IntegrationRecord integration = CO_TRY(named_integration(call, Group::database));
  Json errand = {{"type", "schema"}, {"tables", call["tables"]}};
  co_return co_await ask_development(call, std::move(integration), std::move(errand));
}

Task<Result<Json>> kv_get(const Call& call) {
  IntegrationRecord integration = CO_TRY(named_integration(call, Group::kv));
  Json errand = {{"type", "kv_get"}, {"key", call["key"]}};
  const Json entry =
      CO_TRY(co_await ask_development(call, std::move(integration), std::move(errand)));
  const bool is_found = entry.at("value").is_string();
  const std::string& whole = text_member(entry, "value");
  const std::string value = shorten(whole, limits::shown_value_chars_max);
  Json result = {{"key", call["key"]},
                 {"found", is_found},
                 {"value", is_found ? Json(value) : Json()},
                 {"truncated", value != whole},
                 {"ttlSeconds", entry.at("ttlSeconds")}};
  if (entry.contains("encoding")) result["encoding"] = entry.at("encoding");
  co_return result;
}

}  // namespace

std::vector<Tool> inspection_tools() {
  return {
      {.name = "test_integration_connection",
       .description = "Connect with an integration's development settings, or with those given.",
       .role = Role::creator,
       .arguments = {optional("integrationId", shape::text()), project_argument(),
                     optional("group", shape::text()), optional("variant", shape::text()),
                     optional("config", shape::map(shape::text(), shape::any()))},
       .run_async = test_integration_connection},
      {.name = "get_integration_schema_details",
       .description =
           "A development database's table names. With tables: their columns, keys and indexes.",
       .role = Role::creator,
       .arguments =
           {integration_argument(), project_argument(),
            optional("tables", shape::list(shape::text()).at_most(100)).defaults_to(Json::array())},
       .run_async = get_integration_schema_details},
      {.name = "kv_get",
       .description = "Read one key of a development key-value store.",
       .role = Role::creator,
       .arguments = {integration_argument(), project_argument(), required("key", shape::text())},
       .run_async = kv_get},
  };
}

}  // namespace easel
