#include "supervisor/tools/result_schemas.h"
#include "supervisor/tools/triggers/dead_letters.h"

namespace easel {
namespace {

Schema letter_schema() {
  return schema::titled("DeadLetter",
                        schema::object({
                            required("id", schema::text()),
                            required("at", schema::text()),
                            required("runId", schema::text()),
                            required("error", schema::text()),
                            required("data", schema::any()),
                            optional("base64", schema::either({schema::boolean(), schema::texts()}),
                                     "True for data in base64, or else the fields that are."),
                        }));
}

}  // namespace

std::vector<Tool> dead_letter_tools() {
  const Field trigger = required("triggerId", schema::text());
  const Field ids =
      optional("ids", schema::list(schema::text()).at_most(limits::dead_letters_listed_max),
               "All if left out.");
  const Field limit =
      optional("limit", schema::integer().between(1, limits::dead_letters_listed_max))
          .defaults_to(20);
  return {
      {.name = "list_dead_letters",
       .description = "The messages of a queue trigger's failed runs, oldest first.",
       .role = Role::creator,
       .arguments = {trigger, environment_argument(), limit},
       .result = schema::object({required("items", schema::list(letter_schema())),
                                 required("total", schema::integer())}),
       .run = list_dead_letters},
      // The release lock keeps two calls from sending one letter twice.
      {.name = "resend_dead_letters",
       .description = "Send dead letters to their stream again.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {trigger, environment_argument(), ids},
       .result = schema::object({required("resent", schema::integer())}),
       .run_async = resend_dead_letters,
       .is_release_step = true},
      {.name = "delete_dead_letters",
       .description = "Forget dead letters. A broker's copies stay.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {trigger, environment_argument(), ids},
       .result = schema::deleted(schema::integer()),
       .run = delete_dead_letters},
  };
}

}  // namespace easel
