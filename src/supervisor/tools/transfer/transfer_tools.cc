#include <map>

#include "base/text.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/transfer/exporter.h"
#include "supervisor/tools/transfer/importer.h"
#include "supervisor/tools/transfer/project_files.h"
#include "supervisor/tools/transfer/secrets.h"

namespace easel {
namespace {

Result<Json> export_project(const Call& call) {
  const std::vector<Resource> resources = export_resources(call, TRY(call.project()).id);
  const ProjectFiles files = write_project_files(resources);
  return Json{{"files", files}, {"warnings", export_warnings(files, resources)}};
}

// An import that is never committed. New items have other ids each time, so its words have names.
Result<ImportOutcome> rehearse(const Call& call, ReservedIds& reserved) {
  if (call["files"].size() > limits::project_files_max)
    return invalid("files: more than {} (project_files_max)", limits::project_files_max);
  const Transaction rehearsal = call.store().begin();
  ImportOutcome outcome = TRY(import_files(call, call["files"].get<ProjectFiles>(), reserved));
  std::map<std::string, std::string> names = names_by_id(call.store(), TRY(call.project()).id);
  for (const Item& flow : call.store().items.of_project(TRY(call.project()).id, Kind::flow))
    names[flow.id] = flow.name;
  for (Change& change : outcome.production_changes) {
    for (const auto& [id, name] : names)
      change.message = replace_all(change.message, to_text(id), to_text(name));
    outcome.report["inProduction"].push_back(change.message);
  }
  return outcome;
}

Task<Result<Json>> import_project(const Call& call) {
  ReservedIds reserved;
  ImportOutcome rehearsed = CO_TRY(rehearse(call, reserved));
  rehearsed.report["dryRun"] = call.flag("dryRun");
  call.is_audited = call.flag("dryRun");
  if (call.flag("dryRun")) co_return rehearsed.report;

  // First what the store cannot take back. The databases take all of their migrations or none.
  if (!rehearsed.migration_errand.is_null()) {
    const std::string project_id = CO_TRY(call.project()).id;
    CO_TRY(co_await call.server.send_errand(project_id, Environment::development,
                                            std::move(rehearsed.migration_errand)));
  }
  Transaction transaction = call.store().begin();
  const ImportOutcome done =
      CO_TRY(import_files(call, call["files"].get<ProjectFiles>(), reserved));
  if (done.production_changes.size() > rehearsed.production_changes.size())
    co_return fail(ErrorCode::conflict,
                   "Production changed while the migrations ran. Import again.");
  audit(call, done.report);
  transaction.commit();
  co_return rehearsed.report;
}

Review review_import(const Call& call) {
  if (call.flag("dryRun")) return std::nullopt;
  ReservedIds reserved;
  const ImportOutcome outcome = TRY(rehearse(call, reserved));
  if (outcome.production_changes.empty()) return std::nullopt;
  Change whole{TRY(call.project()).id,
               "Import a project's files. That changes drafts, and also this:"};
  for (const Change& change : outcome.production_changes) {
    whole.message += "\n- " + change.message;
    whole.replaced += change.replaced;
  }
  return whole;
}

}  // namespace

std::vector<Tool> transfer_tools() {
  return {
      {.name = "export_project",
       .description = "The project's drafts and settings as files for git, with no secret. It is "
                      "long: people use `easel export`.",
       .role = Role::creator,
       .arguments = {project_argument()},
       .run = export_project},
      {.name = "import_project",
       .description = "Apply such files, all or nothing. It promotes nothing and removes nothing.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {project_argument(),
                     required("files", shape::map(shape::text(), shape::text()),
                              "Each one's text, by path."),
                     optional("dryRun", shape::boolean())},
       .run_async = import_project,
       .review = review_import,
       .is_release_step = true}};
}

}  // namespace easel
