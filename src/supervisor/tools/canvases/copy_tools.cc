#include "model/canvas/ops.h"
#include "supervisor/tools/canvases/copying.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {

std::vector<Tool> copy_tools() {
  const Schema origin = schema::either(
      {schema::text(),
       schema::object({required("from", schema::text()), optional("handle", schema::text())})});
  return {
      {.name = "copy_blocks",
       .description = "Copy blocks and the edges among them to a canvas of the same project. "
                      "Gives each one's new key.",
       .role = Role::creator,
       .effect = Tool::Effect::writes,
       .arguments = {target_argument("from"), target_argument("to"),
                     optional("keys", schema::list(schema::text()), "All if empty.")
                         .defaults_to(Json::array()),
                     optional("connect_from", origin, "Leads to the first copy."),
                     optional("position", schema::object({required("x", coordinate_schema()),
                                                          required("y", coordinate_schema())}))},
       .result =
           schema::object({required("target", schema::object({required("kind", schema::item_kind()),
                                                              required("id", schema::text())})),
                           required("revision", schema::integer()),
                           required("keys", schema::map(schema::text(), schema::text())),
                           schema::warnings_field(), schema::issues_field()}),
       .run = copy_blocks,
       .follow_up = check_databases,
       .is_quiet = true}};
}

}  // namespace easel
