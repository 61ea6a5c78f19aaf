#include "supervisor/runs/run_view.h"

#include "base/text.h"
#include "model/journal/history.h"

namespace easel {
namespace {

constexpr std::size_t clipped_result_characters = 4000;

Json time_or_null(Timestamp time) { return time == Timestamp() ? Json() : Json(to_iso(time)); }

class StepViewer {
 public:
  StepViewer(const RunRecord& run, const SnapshotContent& snapshot, const RunViewOptions& options)
      : run_(run), snapshot_(snapshot), options_(options) {}

  Json view(const History& history, const StepRecord& step, bool is_last_attempt) const {
    const Json& start = history.start_facts(step);
    const Json& end = history.end_facts(step);
    static const SnapshotContent::Source unknown;
    const auto found = snapshot_.units.find(start.contains("canvas") ? text_member(start, "canvas")
                                                                     : snapshot_.root);
    const SnapshotContent::Source& unit = found == snapshot_.units.end() ? unknown : found->second;

    Json view = {{"key", start.at("key")}, {"type", start.at("type")}};
    if (step.parent != 0) view["path"] = start.at("path");
    if (start.contains("canvas")) view["canvas"] = start.at("canvas");
    view["status"] = status_of(history, step, is_last_attempt);
    view["params"] =
        options_.shows_values ? params_of(unit.canvas, text_member(start, "key")) : Json();
    view["result"] = nullptr;
    if (options_.shows_values && history.status(step) == "succeeded")
      add_result(view, history.entries()[step.end.value()],
                 unit.settings->clip && !options_.shows_exact_results);

    view["duration_ms"] = integer_member(end, "ms");
    if (!step.end && run_.has_ended())
      view["duration_ms"] = to_number(run_.ended_at) - integer_member(start, "at");
    view["startedAt"] = to_iso(to_timestamp(integer_member(start, "at")));
    if (end.contains("error")) {
      view["error"] = options_.shows_values ? end.at("error")
                                            : Json(decode_failure(member(end, "failure")).kind);
    }
    if (end.contains("handle")) view["handle"] = end.at("handle");
    if (!step.usage.is_null()) view["usage"] = step.usage;
    if (options_.shows_values && !step.warnings.empty()) view["warnings"] = step.warnings;
    if (flag_member(end, "isKept")) view["kept"] = true;

    for (const char* name : {"params", "result", "fullResult", "error"}) {
      if (view.contains(name)) options_.mask.apply_inside(view[name]);
    }
    return view;
  }

 private:
  std::string status_of(const History& history, const StepRecord& step,
                        bool is_last_attempt) const {
    if (step.is_in_doubt) return "in_doubt";
    if (step.end) return history.status(step);
    if (run_.has_ended() || !is_last_attempt)
      return run_.status == RunRecord::Status::cancelled ? "cancelled" : "failed";
    return run_.status == RunRecord::Status::waiting ? "waiting" : "running";
  }

  static Json params_of(const Canvas& canvas, const std::string& key) {
    const Block* block = canvas.find(key);
    Json params = block == nullptr ? Json::object() : block->data;
    params.erase("blockName");
    return params;
  }

  void add_result(Json& view, const Entry& end, bool clips) const {
    const Json& facts = end.facts;
    Json result = "(too long to show again: repeated_results_allowance)";
    if (!facts.contains("isTooLongToShow"))
      result = parse_own_json(facts.contains("shown") ? text_member(facts, "shown") : end.output)
                   .value_or(Json());
    if (facts.contains("fullResult") && !options_.shows_exact_results)
      view["fullResult"] = facts.at("fullResult");
    if (clips && result.is_string() &&
        count_characters(plain_text(result)) > clipped_result_characters) {
      if (!view.contains("fullResult")) view["fullResult"] = result;
      result = std::string(first_characters(plain_text(result), clipped_result_characters));
    }
    view["result"] = std::move(result);
    const bool was_cut_at_source = facts.contains("isCut") && !options_.shows_exact_results;
    if (view.contains("fullResult") || facts.contains("isTooLongToShow") || was_cut_at_source)
      view["truncated"] = true;
  }

  const RunRecord& run_;
  const SnapshotContent& snapshot_;
  const RunViewOptions& options_;
};

}  // namespace

Json summarise(const RunRecord& run, bool shows_values) {
  Json json = {{"id", run.id},
               {"status", run.shown_status()},
               {"target",
                {{"kind", name_of(run.kind)},
                 {"id", run.target_id.empty() ? Json() : Json(run.target_id)},
                 {"name", run.name}}},
               {"env", name_of(run.environment)},
               {"startedBy", run.started_by},
               {"attempt", run.attempt},
               {"createdAt", to_iso(run.created_at)},
               {"startedAt", time_or_null(run.started_at)},
               {"endedAt", time_or_null(run.ended_at)}};
  if (run.wake_at != Timestamp()) json["wakeAt"] = to_iso(run.wake_at);
  if (!run.error.empty()) json["error"] = shows_values ? run.error : run.public_error;
  if (!run.retry_of.empty()) json["retry_of"] = run.retry_of;
  if (!run.trigger_id.empty()) json["triggerId"] = run.trigger_id;
  return json;
}

Result<Json> view_run(Store& store, Snapshots& snapshots, const RunRecord& run,
                      const RunViewOptions& options) {
  Json json = summarise(run, options.shows_values);
  if (json.contains("error")) options.mask.apply_inside(json["error"]);
  if (options.shows_values && run.status == RunRecord::Status::succeeded) {
    json["output"] = parse_own_json(TRY(store.journals.output(run))).value_or(Json());
    options.mask.apply_inside(json["output"]);
  }

  const std::vector<Batches> generations = TRY(store.journals.read(run));
  const StepViewer viewer(run, snapshots.content_of(run.snapshot_id), options);
  Json usage;
  Json steps = Json::array();
  std::size_t count = 0;
  for (std::int64_t generation = run.first_generation(); generation <= run.generation;
       ++generation) {
    const History history(generations[generation]);
    for (const auto& [number, step] : history.steps()) {
      add_usage(usage, step.usage);
      // A step that a later attempt took over is listed already, under the attempt that ran it.
      if (step.is_dropped ||
          (generation > run.first_generation() && flag_member(history.end_facts(step), "isKept")))
        continue;
      if (count >= options.steps_offset && steps.size() < limits::steps_page_rows)
        steps.push_back(viewer.view(history, step, generation == run.generation));
      ++count;
    }
  }
  if (!usage.is_null()) json["usage"] = std::move(usage);
  json["stepCount"] = count;
  json["steps"] = std::move(steps);
  return json;
}

}  // namespace easel
