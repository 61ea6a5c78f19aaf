#include "supervisor/tools/result_schemas.h"
#include "supervisor/tools/runs/run_schemas.h"
#include "supervisor/tools/runs/scratch.h"

namespace easel {

std::vector<Tool> scratch_tools() {
  const Schema fields = schema::map(schema::text(), schema::any());
  const Schema block = schema::object({optional("ref", schema::text().between(1, 100)),
                                       required("type", schema::text()), optional("data", fields)});
  const Schema edge =
      schema::object({required("from", schema::text()), required("to", schema::text()),
                      optional("handle", schema::text())});
  Field source = target_argument("from");
  source.is_required = false;
  return {
      {.name = "run_blocks",
       .description = "Try blocks once in development, and save nothing. Give blocks and edges, or "
                      "a saved canvas (from) and perhaps some of its keys. It starts at the first "
                      "block that no edge enters.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {project_argument(),
                     optional("blocks", schema::list(block).between(1, limits::blocks_max)),
                     optional("edges", schema::list(edge).at_most(limits::edges_max)), source,
                     optional("keys", schema::list(schema::text())),
                     optional("input", schema::any()),
                     optional(
                         "method",
                         schema::choice({"GET", "POST", "PUT", "PATCH", "DELETE"}).ignoring_case())
                         .defaults_to("POST"),
                     optional("path", schema::text().at_most(2000), "With any query."),
                     optional("params", fields, "Of the route or custom block in from."),
                     optional("headers", fields),
                     optional("timeoutSeconds", schema::integer(), "At most 30.").defaults_to(10)},
       .result = schema::extended(route_reply_schema(),
                                  {required("id", schema::text()), schema::warnings_field()}),
       .run_async = run_blocks}};
}

}  // namespace easel
