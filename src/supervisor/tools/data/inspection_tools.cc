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

Schema table_page_schema() {
  const Schema column =
      schema::object({required("name", schema::text()), required("type", schema::text()),
                      required("nullable", schema::boolean())});
  const Schema cell =
      schema::object({required("row", schema::integer()), required("column", schema::text())});
  return schema::titled(
      "TablePage", schema::extended(schema::page_of(schema::any_object()),
                                    {required("columns", schema::list(column)),
                                     required("primaryKey", schema::texts()),
                                     required("total", schema::integer()),
                                     optional("truncated", schema::list(cell),
                                              "The cells of which only the start is given.")}));
}

}  // namespace

std::vector<Tool> inspection_tools() {
  return {
      {.name = "test_integration_connection",
       .description = "Connect with an integration's settings, or with those given. Production's "
                      "need an admin.",
       .role = Role::creator,
       .arguments = {optional("integrationId", schema::text()), project_argument(),
                     optional("group", schema::text()), optional("variant", schema::text()),
                     optional("config", schema::map(schema::text(), schema::any())),
                     environment_argument()},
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
      {.name = "list_tables",
       .description = "A database's tables and views. Production's need an admin.",
       .role = Role::creator,
       .arguments = {integration_argument(), project_argument(), environment_argument()},
       .result = schema::object({required("tables", schema::texts())}),
       .run_async = list_tables},
      {.name = "read_table",
       .description = "A page of a table's rows. Production's need an admin.",
       .role = Role::creator,
       .arguments = {integration_argument(), project_argument(), environment_argument(),
                     required("table", schema::text()),
                     optional("search", schema::text().at_most(200), "A part of any cell."),
                     optional("sort", schema::text(), "A column."),
                     optional("descending", schema::boolean()), page_argument()},
       .result = table_page_schema(),
       .run_async = read_table},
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
