#include "model/journal/heap_format/heap_rows.h"

#include <algorithm>

#include "model/journal/heap_format/heap_history.h"

namespace easel {
namespace {

StepStatus status_of(const HeapHistory& history, const HeapStep& step) {
  if (step.is_in_doubt) return StepStatus::in_doubt;
  for (const StepStatus status : {StepStatus::succeeded, StepStatus::failed, StepStatus::denied,
                                  StepStatus::cancelled, StepStatus::skipped}) {
    if (history.status(step) == name_of(status)) return status;
  }
  return StepStatus::running;
}

StepRow row_of(const HeapHistory& history, const HeapStep& step) {
  const Json& start = history.start_facts(step);
  const Json& end = history.end_facts(step);
  StepRow row{.path = text_member(start, "path"),
              .type = text_member(start, "type"),
              .canvas = text_member(start, "canvas"),
              .started_at = to_timestamp(integer_member(start, "at")),
              .status = status_of(history, step),
              .duration = Milliseconds(integer_member(end, "ms")),
              .handle = text_member(end, "handle"),
              .is_kept = flag_member(end, "isKept")};
  row.details = {.is_shortened = flag_member(end, "isTooLongToShow"),
                 .is_cut_at_source = flag_member(end, "isCut"),
                 .full_result = text_member(end, "fullResult"),
                 .error = text_member(end, "error"),
                 .error_kind = decode_failure(member(end, "failure")).kind,
                 .warnings = step.warnings,
                 .usage = step.usage};
  if (row.status == StepStatus::succeeded && !row.details->is_shortened)
    row.result = end.contains("shown") ? text_member(end, "shown")
                                       : history.entries()[step.end.value()].output;
  return row;
}

}  // namespace

std::vector<StepRow> rows_of_heap_journal(const Batches& batches, std::int64_t generation) {
  const HeapHistory history(batches);
  const bool has_gone_on = !std::ranges::all_of(batches, is_heap_batch);
  std::vector<StepRow> rows;
  for (const auto& [number, step] : history.steps()) {
    if (step.is_dropped || (has_gone_on && !step.end)) continue;
    rows.push_back(row_of(history, step));
    rows.back().generation = generation;
  }
  return rows;
}

std::vector<Doubt> doubts_of_heap_journal(const Batches& batches) {
  const HeapHistory history(batches);
  std::vector<Doubt> doubts;
  for (const auto& [number, step] : history.steps()) {
    if (!step.is_in_doubt && !step.has_open_intent) continue;
    const StepRow row = row_of(history, step);
    doubts.push_back({.path = row.path, .at = row.started_at});
  }
  return doubts;
}

}  // namespace easel
