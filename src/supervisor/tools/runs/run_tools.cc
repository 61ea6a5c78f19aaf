#include "supervisor/runs/run_view.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/canvases/drafts.h"
#include "supervisor/tools/items/flows.h"
#include "supervisor/tools/access/host_access.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/runs/runs.h"

namespace easel {
namespace {

struct Start {
  std::string project_id;
  SharedSnapshot snapshot;
  Json remarks = Json::object();  // for the result
};

Result<Start> prepare_unsaved(const Call& call) {
  if (call.environment() == Environment::production)
    return invalid("env: production runs only promoted versions. Save the graph with save_flow.");
  const std::string& name = text_member(call["graph"], "name");
  Item flow{.project_id = TRY(call.project()).id,
            .kind = Kind::flow,
            .name = name.empty() ? "unsaved" : shorten(name, 255)};
  for (const Field& setting : flow_settings()) {
    if (setting.fallback) flow.settings[setting.name] = *setting.fallback;
  }
  auto [canvas, warnings] = TRY(check_graph(call, flow));
  return Start{flow.project_id,
               TRY(call.server.runs().snapshots().of_unsaved(flow.project_id, flow.name,
                                                             flow.settings, canvas)),
               warnings.all().empty() ? Json::object() : Json{{"issues", warnings.to_list()}}};
}

Result<Start> prepare_saved(const Call& call) {
  const Item item = TRY(call.target());
  if (!rules_of(item.kind).is_durable)
    return invalid(
        "target.kind: only a workflow or a flow can be started. For a route, use call_route.");
  Start start{item.project_id, TRY(call.server.runs().snapshots().of(item, call.environment()))};
  const std::string warning = stale_draft_warning(item);
  if (call.environment() == Environment::development && !warning.empty())
    start.remarks["warning"] = warning;
  return start;
}

bool has_node_for(Store& store, const Supervisor& server, const std::string& label) {
  if (label.empty() || !store.is_shared()) return true;
  return std::ranges::any_of(describe_nodes(store, server.node()).at("nodes"),
                             [&](const Json& node) {
                               return node.at("state") == "ready" &&
                                      std::ranges::count(node.at("labels"), Json(label)) > 0;
                             });
}

Result<Start> prepare(const Call& call) {
  if (call.has("target") == call.has("graph")) return invalid("give either target or graph");
  Start start = TRY(call.has("graph") ? prepare_unsaved(call) : prepare_saved(call));
  if (call.environment() == Environment::development)
    TRY(check_may_run(call, start.project_id, *start.snapshot));
  if (const std::string& label = start.snapshot->node_label;
      !has_node_for(call.store(), call.server, label))
    start.remarks["warning"] =
        fmt::format("It stays queued until a node with the label {} runs.", label);
  return start;
}

Task<Result<Json>> start_run(const Call& call) {
  Coordinator& runs = call.server.runs();
  Json remarks;
  const Json id = CO_TRY(co_await runs.committer().commit([&]() -> Result<Json> {
    const Start start = TRY(prepare(call));
    remarks = start.remarks;
    const RunRecord run{.project_id = start.project_id,
                        .environment = call.environment(),
                        .started_by = call.caller.name,
                        .idempotency_key = call.text("idempotencyKey")};
    const RunRecord created = TRY(
        runs.ledger().create(run, *start.snapshot, start_of(call["input"], "trigger", "internal")));
    audit(call, {{"runId", created.id}});
    return created.id;
  }));
  Json run = CO_TRY(co_await await_new_run(call, plain_text(id)));
  merge_members(run, remarks);
  co_return run;
}

Review review_start(const Call& call) {
  if (call.environment() != Environment::production) return std::nullopt;
  TRY(prepare(call));
  const Item item = TRY(call.target());
  const std::string input = to_text(call["input"]);
  if (input.size() > limits::gate_message_bytes_max)
    return invalid("input: is too long for a person to approve (gate_message_bytes_max)");
  const std::string opening = fmt::format("Run the {} (v{}) in production, with the input ",
                                          mention(item), item.live_version);
  const Mask& mask = call.server.mask_of(item.project_id, Environment::production);
  Change change = change_to(item, opening + mask.apply(input));
  if (call.has("input")) change.unmasked_message = opening + input;
  return change;
}

Task<Result<Json>> get_run(const Call& call) {
  const RunRecord run = CO_TRY(find_run(call.server, call.caller, call.text("runId")));
  Json shown = CO_TRY(co_await await_run(call, run.id));
  if (call.flag("snapshot"))
    merge_members(shown, CO_TRY(show_origin(call.server, call.caller, run)));
  co_return shown;
}

Result<Json> list_runs(const Call& call) {
  const RunFilter filter{TRY(call.project_scope()), text_member(call["target"], "id"),
                         call.text("env"), call.text("status")};
  Json rows = Json::array();
  for (const RunRecord& run : call.store().runs.page(filter, call.page()))
    rows.push_back(summarise(run, sees_values(call.caller, name_of(run.environment))));
  return page_result(call.page(), std::move(rows));
}

Result<RunRecord> unfinished_run(const Call& call) {
  RunRecord run = TRY(find_run(call.server, call.caller, call.text("runId")));
  if (run.has_ended())
    return fail(ErrorCode::conflict, "The run has already ended: {}.", run.shown_status());
  return run;
}

Task<Result<Json>> cancel_run(const Call& call) {
  Coordinator& runs = call.server.runs();
  CO_TRY(co_await runs.committer().commit([&]() -> Result<Json> {
    RunRecord run = TRY(unfinished_run(call));
    runs.ledger().cancel(run, fmt::format("It was cancelled by {}.", call.caller.name));
    audit(call, Json::object());
    return Json();
  }));
  // So that its steps have stopped, and are stored, by the time of the answer.
  for (const Instant deadline = Clock::now() + limits::cancel_wait_max;
       runs.dispatcher().is_out(call.text("runId")) && Clock::now() < deadline;) {
    co_await sleep(call.server.loop(), Milliseconds(5));
  }
  co_return co_await await_run(call, call.text("runId"));
}

Review review_cancel(const Call& call) {
  const RunRecord run = TRY(unfinished_run(call));
  if (run.environment != Environment::production) return std::nullopt;
  return Change{run.project_id, fmt::format("In production, cancel the {}.", mention(run))};
}

Shape status_shape() {
  Shape statuses = shape::choice_of(RunRecord::status_names);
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
       .arguments = {target, graph_argument(), optional("input", shape::any()),
                     environment_argument(),
                     optional("idempotencyKey", shape::text().at_most(500),
                              "The same key gives the same run."),
                     wait_argument(), project_argument()},
       .run_async = start_run,
       .review = review_start},
      {.name = "get_run",
       .description = "A run's status, output and steps.",
       .arguments = {run_argument(), wait_argument(),
                     optional("stepsOffset", shape::integer().at_least(0),
                              "For steps beyond the first 1000."),
                     optional("snapshot", shape::boolean(),
                              "Add the canvas that ran, its input and its retries.")},
       .run_async = get_run},
      {.name = "list_runs",
       .description = "List runs of workflows and flows, newest first.",
       .arguments = {target, optional("status", status_shape()),
                     optional("env", shape::choice_of(environment_names)), project_argument(),
                     page_argument()},
       .run = list_runs},
      {.name = "cancel_run",
       .description = "Stop a run, with its requests and programs.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {run_argument()},
       .run_async = cancel_run,
       .review = review_cancel},
  };
}

}  // namespace easel
