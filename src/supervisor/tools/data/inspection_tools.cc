#include "supervisor/tools/data/inspection.h"
#include "supervisor/tools/data/integration_arguments.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema table_schema() {
  return schema::titled(
      "TableDetails",
      schema::object({
          required("table", schema::text()),
          required("columns", schema::list(schema::object({required("name", schema::text()),
                                                           required("type", schema::text()),
                                                           required("nullable", schema::boolean()),
                                                           required("default", schema::any())}))),
          required("primaryKey", schema::texts()),
          required("foreignKeys", schema::list(schema::any_object())),
          required("indexes", schema::list(schema::any_object())),
      }));
}

}  // namespace

std::vector<Tool> inspection_tools() {
  return {
      {.name = "test_integration_connection",
       .description = "Connect with an integration's development settings, or with those given.",
       .role = Role::creator,
       .arguments = {optional("integrationId", schema::text()), project_argument(),
                     optional("group", schema::text()), optional("variant", schema::text()),
                     optional("config", schema::map(schema::text(), schema::any()))},
       .result = schema::object(
           {required("success", schema::boolean()), optional("error", schema::text())}),
       .run_async = test_integration_connection},
      {.name = "get_integration_schema_details",
       .description =
           "A development database's table names. With tables: their columns, keys and indexes.",
       .role = Role::creator,
       .arguments = {integration_argument(), project_argument(),
                     optional("tables", schema::list(schema::text()).at_most(100))
                         .defaults_to(Json::array())},
       .result = schema::object(
           {required("tables", schema::list(schema::either({schema::text(), table_schema()})))}),
       .run_async = get_integration_schema_details},
      {.name = "kv_get",
       .description = "Read one key of a development key-value store.",
       .role = Role::creator,
       .arguments = {integration_argument(), project_argument(), required("key", schema::text())},
       .result = schema::object(
           {required("key", schema::text()), required("found", schema::boolean()),
            required("value", schema::text().or_null()), required("truncated", schema::boolean()),
            required("ttlSeconds", schema::integer().or_null()),
            optional("encoding", schema::choice({"base64"}))}),
       .run_async = kv_get},
  };
}

}  // namespace easel
