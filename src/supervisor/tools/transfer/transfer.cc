#include "supervisor/tools/transfer/transfer.h"

#include <map>

#include "base/text.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/approvals/changes.h"
#include "supervisor/tools/calling.h"
#include "supervisor/tools/transfer/exporter.h"
#include "supervisor/tools/transfer/importer.h"
#include "supervisor/tools/transfer/project_files.h"
#include "supervisor/tools/transfer/secrets.h"

namespace easel {
namespace {

// New items have other ids each time, so the words of its changes have names.
Result<ImportOutcome> import_with_names(const Call& call, ReservedIds& reserved) {
  Result<ImportOutcome> outcome = import_files(call, call["files"].get<ProjectFiles>(), reserved);
  if (!outcome)
    return outcome.error().problems.empty() ? about_field("files", Failure(outcome.error()))
                                            : outcome;

  const std::string project_id = TRY(call.project()).id;
  std::map<std::string, std::string> names = names_by_id(call.store(), project_id);
  for (const Item& flow : call.store().items.of_project(project_id, Kind::flow))
    names[flow.id] = flow.name;
  for (Change& change : outcome->production_changes) {
    for (const auto& [id, name] : names)
      change.message = replace_all(change.message, to_text(id), to_text(name));
    outcome->report["inProduction"].push_back(change.message);
  }
  return outcome;
}

// An import that is never committed.
Result<ImportOutcome> rehearse(const Call& call, ReservedIds& reserved) {
  if (call["files"].size() > limits::project_files_max)
    return invalid_field("files", "more than {} (project_files_max)", limits::project_files_max);
  TRY(call.session.need_edit_lock());
  const Transaction rehearsal = call.store().begin(Intent::editing);
  return import_with_names(call, reserved);
}

// All that it changes in production, as one approval shows it.
Review whole_change(const Call& call, const ImportOutcome& outcome) {
  if (outcome.production_changes.empty()) return std::nullopt;
  Change whole{TRY(call.project()).id,
               "Import a project's files. That changes drafts, and also this:"};
  for (const Change& change : outcome.production_changes) {
    whole.message += "\n- " + change.message;
    whole.replaced += change.replaced;
  }
  return whole;
}

Result<> commit_import(const Call& call, ReservedIds reserved, std::size_t rehearsed_changes) {
  const ImportOutcome done = TRY(import_with_names(call, reserved));
  if (done.production_changes.size() > rehearsed_changes)
    return fail(ErrorCode::conflict, "Production changed while the migrations ran. Import again.");
  TRY(check_is_allowed(call, TRY(whole_change(call, done))));
  audit(call, done.report);
  return {};
}

}  // namespace

Result<Json> export_project(const Call& call) {
  const std::vector<Resource> resources = export_resources(call, TRY(call.project()).id);
  const ProjectFiles files = write_project_files(resources);
  return Json{{"files", files}, {"warnings", export_warnings(files, resources)}};
}

Task<Result<Json>> precompile_import(const AsyncCall& call) {
  CO_TRY(co_await call.read([](const Call& job) {
    if (job["files"].size() <= limits::project_files_max)
      precompile_files(job, job["files"].get<ProjectFiles>());
  }));
  co_return co_await run_or_defer(call);
}

Task<Result<Json>> import_project(const AsyncCall& call) {
  const auto reserved = std::make_shared<ReservedIds>();
  ImportOutcome rehearsed =
      CO_TRY(co_await call.edit([reserved](const Call& job) { return rehearse(job, *reserved); }));
  rehearsed.report["dryRun"] = call.flag("dryRun");
  if (call.flag("dryRun")) co_return std::move(rehearsed.report);

  // The migrations go first, since a rollback of the store cannot undo them. The databases take all
  // of their migrations or none.
  if (rehearsed.migrations)
    CO_TRY(co_await send_request(call.services.workers, std::move(*rehearsed.migrations)));
  CO_TRY(co_await call.edit([reserved, count = rehearsed.production_changes.size()](
                                const Call& job) { return commit_import(job, *reserved, count); }));
  co_return std::move(rehearsed.report);
}

Review review_import(const Call& call) {
  if (call.flag("dryRun")) return std::nullopt;
  ReservedIds reserved;
  return whole_change(call, TRY(rehearse(call, reserved)));
}

}  // namespace easel
