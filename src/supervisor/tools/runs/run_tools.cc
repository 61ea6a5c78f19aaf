#include "supervisor/tools/items/flows.h"
#include "supervisor/tools/result_schemas.h"
#include "supervisor/tools/runs/run_results.h"
#include "supervisor/tools/runs/run_schemas.h"
#include "supervisor/tools/runs/runs.h"

namespace easel {
namespace {

Schema status_schema() {
  Schema statuses = schema::choice_of(RunRecord::status_names);
  std::erase(statuses.choices, "held");
  return statuses;
}

}  // namespace

std::vector<Tool> run_tools() {
  Field target = target_argument();
  target.is_required = false;
  return {
      {.name = "start_run",
       .description = "Run a workflow or a flow (target), or an unsaved flow (graph). The run is "
                      "on disk before this answers.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {target, graph_argument(), optional("input", schema::any()),
                     environment_argument(),
                     optional("idempotencyKey", schema::text().at_most(500),
                              "The same key gives the same run."),
                     wait_argument(), project_argument()},
       .result = new_run_schema(),
       .run_async = start_run,
       .review = review_start,
       .audits_itself = true},
      {.name = "get_run",
       .description = "A run's status, output and steps.",
       .arguments = {run_argument(), wait_argument(),
                     optional("stepsOffset", schema::integer().at_least(0),
                              "For steps beyond the first 1000."),
                     optional("snapshot", schema::boolean(),
                              "Add the canvas that ran, its input and its retries."),
                     format_argument()},
       .result = run_schema(),
       .run_async = get_run},
      {.name = "list_runs",
       .description = "List runs of workflows and flows, newest first.",
       .arguments = {target, optional("status", status_schema()),
                     optional("env", schema::choice_of(environment_names)), project_argument(),
                     page_argument()},
       .result = schema::page_of(run_row_schema()),
       .run = list_runs},
      {.name = "cancel_run",
       .description = "Stop a run, with its requests and programs.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {run_argument()},
       .result = run_schema(),
       .run_async = cancel_run,
       .review = review_cancel,
       .audits_itself = true},
  };
}

}  // namespace easel
