#include "supervisor/tools/runs/runs.h"

#include <algorithm>

#include "model/canvas/flow_file.h"
#include "model/canvas/view.h"
#include "supervisor/runs/run_view.h"

namespace easel {
namespace {

Canvas pinned_canvas(Store& store, const RunRecord& run) {
  const Json content = parse_own_json(store.runs.snapshot(run.snapshot_id)).value();
  return decode_canvas(content.at("units").at(text_member(content, "root")).at("canvas"));
}

// Who sees no values sees only text that anyone may write. To mask that would confirm a guess.
const Mask& mask_for(Supervisor& server, const Token& caller, const RunRecord& run) {
  static const Mask none;
  return sees_values(caller, name_of(run.environment))
             ? server.mask_of(run.project_id, run.environment)
             : none;
}

Json show_run(Supervisor& server, const Token& caller, const RunRecord& run,
              std::size_t steps_offset) {
  return view_run(
      server.store(), server.runs().snapshots(), run,
      {mask_for(server, caller, run), sees_values(caller, name_of(run.environment)), steps_offset});
}

}  // namespace

Result<RunRecord> find_run(Supervisor& server, const Token& caller, const std::string& id) {
  std::optional<RunRecord> run = server.store().runs.find(id);
  if (!run || !caller.sees(run->project_id)) return not_found("Run");
  return std::move(*run);
}

bool sees_values(const Token& caller, std::string_view environment) {
  return caller.role == Role::admin || environment != name_of(Environment::production);
}

Json show_snapshot(Supervisor& server, const Token& caller, const RunRecord& run) {
  Json shown = write_flow_file(run.name, pinned_canvas(server.store(), run));
  mask_for(server, caller, run).apply_inside(shown);
  return shown;
}

Result<SharedSnapshot> current_version(Supervisor& server, const RunRecord& run) {
  if (run.target_id.empty())
    return fail(
        ErrorCode::conflict,
        "The run was of an unsaved graph, which has no current version. Retry with mode original.");
  const std::optional<Item> item = server.store().items.find(run.target_id);
  if (!item)
    return fail(ErrorCode::conflict, "The {} has been deleted. Retry with mode original.",
                name_of(run.kind));
  return server.runs().snapshots().of(*item, run.environment);
}

bool differs_from_snapshot(Store& store, const RunRecord& run, const Snapshot& current) {
  return current.id != run.snapshot_id && current.text != store.runs.snapshot(run.snapshot_id);
}

Result<Json> show_origin(Supervisor& server, const Token& caller, const RunRecord& run) {
  Store& store = server.store();
  Json shown = {{"snapshot", TRY(view_canvas(pinned_canvas(store, run),
                                             server.checker().catalog(run.project_id),
                                             {.has_positions = true}))}};
  if (sees_values(caller, name_of(run.environment)))
    shown["input"] = member(store.journals.value(run, "start"), "input");
  for (Json& part : shown) mask_for(server, caller, run).apply_inside(part);

  if (const Result<SharedSnapshot> current = current_version(server, run))
    shown["differs_from_snapshot"] = differs_from_snapshot(store, run, **current);
  shown["retries"] = Json::array();
  for (const RunRecord& retry : store.runs.retries_of(run)) shown["retries"].push_back(retry.id);
  return shown;
}

std::string mention(const RunRecord& run) {
  return fmt::format("run {} of the {} {}", run.id, to_lower(rules_of(run.kind).title),
                     to_text(run.name));
}

Field run_argument() { return required("runId", shape::text()); }

Field wait_argument() {
  const Shape::Rule check = [](const Json& seconds) -> std::optional<std::string> {
    if (seconds >= 0 && seconds <= limits::run_wait_seconds_max) return std::nullopt;
    return fmt::format("must be from 0 to {}", limits::run_wait_seconds_max);
  };
  return optional("waitSeconds", shape::number().where(check),
                  "Returns sooner once the run has ended or is waiting.")
      .defaults_to(0);
}

Task<Result<Json>> await_run(const Call& call, std::string id) {
  // Whoever approves a start has not asked to wait for its end.
  if (call.has("waitSeconds") && call.approval_id.empty()) {
    const std::chrono::duration<double> wait(call["waitSeconds"].get<double>());
    co_await call.server.runs().wait_for(id, Clock::now() + std::chrono::ceil<Milliseconds>(wait));
  }
  co_return show_run(call.server, call.caller, CO_TRY(find_run(call.server, call.caller, id)),
                     call.has("stepsOffset") ? call.integer("stepsOffset") : 0);
}

Task<Result<Json>> await_new_run(const Call& call, std::string id) {
  try {
    co_return co_await await_run(call, id);
  } catch (const StoreOutage& outage) {
    co_return Json{
        {"id", id},
        {"status", "queued"},
        {"steps", Json::array()},
        {"warning", fmt::format("It was accepted, but cannot be read now. {}", outage.what())}};
  }
}

}  // namespace easel
