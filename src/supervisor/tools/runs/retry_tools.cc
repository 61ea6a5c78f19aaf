#include <algorithm>

#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/access/host_access.h"
#include "supervisor/tools/runs/runs.h"

namespace easel {
namespace {

struct Retry {
  RunRecord source;
  RunRecord latest;  // for resume: the source, or else the last run that has gone on from it
  SharedSnapshot snapshot;
  bool differs = false;  // the current version, from the source's snapshot
};

Result<> check_rerun(const Call& call, const Snapshot& snapshot) {
  if (call["rerun"].empty()) return {};
  if (call.text("mode") != "resume")
    return invalid("rerun: is only for mode resume. The other modes run every block.");
  std::vector<std::string> keys;
  const Json content = TRY(parse_own_json(snapshot.text));
  for (const Json& unit : content.at("units"))
    std::ranges::move(decode_canvas(unit.at("canvas")).keys(), std::back_inserter(keys));
  for (const Json& key : call["rerun"]) {
    if (std::ranges::count(keys, plain_text(key)) == 0)
      return invalid("rerun: there is no block {}. {}", to_text(key),
                     suggestion(plain_text(key), keys));
  }
  return {};
}

// A run has at most one successor, which is found by this.
std::string successor_key(const RunRecord& run) { return "resume " + run.id; }

RunRecord last_successor(Store& store, RunRecord run) {
  while (true) {
    RunRecord wanted = run;
    wanted.idempotency_key = successor_key(run);
    std::optional<RunRecord> next = store.runs.find_twin(wanted);
    if (!next) return run;
    run = std::move(*next);
  }
}

Result<Retry> prepare(const Call& call) {
  Retry retry{TRY(find_run(call.server, call.caller, call.text("runId")))};
  const RunRecord& source = retry.source;
  const std::string& mode = call.text("mode");
  // A second resume of the same run must know of the writes that the first has made.
  retry.latest = mode == "resume" ? last_successor(call.store(), source) : source;
  if (!retry.latest.has_ended() || call.server.runs().dispatcher().is_out(retry.latest.id)) {
    return fail(ErrorCode::conflict,
                "The run {} has not ended: it is {}. Wait for it, or cancel it first.",
                retry.latest.id, retry.latest.shown_status());
  }
  Result<SharedSnapshot> current = current_version(call.server, source);
  retry.differs =
      current ? differs_from_snapshot(call.store(), source, **current) : !source.target_id.empty();
  // With no current version, resume can still go on with the run's own.
  const bool uses_own =
      mode == "original" || (mode == "resume" && !call.store().items.find(source.target_id));
  retry.snapshot = uses_own ? call.server.runs().snapshots().stored(source.snapshot_id)
                            : TRY(std::move(current));
  TRY(check_rerun(call, *retry.snapshot));
  if (source.environment == Environment::development)
    TRY(check_may_run(call, source.project_id, *retry.snapshot));
  return retry;
}

// Copies, so that the new run does not depend on the old one's being kept.
Result<> hand_down_journals(Store& store, const RunRecord& source, RunRecord& run) {
  if (std::cmp_greater(source.bytes, limits::resumed_bytes_max)) {
    return fail(ErrorCode::too_large,
                "The run's attempts hold too much to be resumed (resumed_bytes_max). Retry with "
                "mode current.");
  }
  for (const Batches& batches : store.journals.read(source)) {
    for (const std::string& batch : batches) store.journals.append(run, batch);
    ++run.generation;
  }
  store.runs.save_progress(run);
  return {};
}

Result<Json> create_retry(const Call& call) {
  const auto [source, latest, snapshot, differs] = TRY(prepare(call));
  const bool resumes = call.text("mode") == "resume";
  Json start = call.store().journals.value(source, "start");
  start["rerun"] = call["rerun"];
  RunRecord run = TRY(
      call.server.runs().ledger().create({.project_id = source.project_id,
                                          .environment = source.environment,
                                          .started_by = call.caller.name,
                                          .idempotency_key = resumes ? successor_key(latest) : "",
                                          .retry_of = source.id},
                                         *snapshot, start));
  if (resumes) TRY(hand_down_journals(call.store(), latest, run));
  audit(call, {{"runId", run.id}});
  return Json{{"id", run.id}, {"differs", differs}};
}

Task<Result<Json>> retry_run(const Call& call) {
  const Json created =
      CO_TRY(co_await call.server.runs().committer().commit([&] { return create_retry(call); }));
  Json run = CO_TRY(co_await await_new_run(call, text_member(created, "id")));
  run["differs_from_snapshot"] = created.at("differs");
  co_return run;
}

Review review(const Call& call) {
  const Retry retry = TRY(prepare(call));
  if (retry.source.environment != Environment::production) return std::nullopt;
  return Change{
      retry.source.project_id,
      fmt::format(
          "In production, retry the {} in mode {}, on the snapshot {}.{}", mention(retry.source),
          call.text("mode"), retry.snapshot->id.substr(0, 12),
          call["rerun"].empty() ? "" : fmt::format(" It repeats {}.", to_text(call["rerun"])))};
}

}  // namespace

std::vector<Tool> retry_tools() {
  return {{.name = "retry_run",
           .description = "Run an ended run again, as a new one. original uses its snapshot and "
                          "current today's version. resume uses today's version, keeps finished "
                          "steps that are still valid, and repeats no write that succeeded.",
           .role = Role::creator,
           .effect = Tool::Effect::runs,
           .arguments = {run_argument(),
                         required("mode", shape::choice({"original", "current", "resume"})),
                         optional("rerun", shape::list(shape::text()),
                                  "For resume: keys to run again anyway."),
                         wait_argument()},
           .run_async = retry_run,
           .review = review}};
}

}  // namespace easel
