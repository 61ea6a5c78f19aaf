#include "supervisor/tools/canvases/canvases.h"

#include "base/text.h"
#include "model/canvas/contract.h"
#include "model/canvas/declarations.h"
#include "model/canvas/edit.h"
#include "model/canvas/layout.h"
#include "model/canvas/ops.h"
#include "model/canvas/view.h"
#include "runtime/blocks/registry.h"
#include "supervisor/tools/access/audit.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/canvases/drafts.h"

namespace easel {
namespace {

// Errors on blocks that the edit left alone never refuse it.
Result<> refuse_errors_of(const Edit& edit, const Issues& issues) {
  std::vector<std::string> messages;
  std::vector<Problem> problems;
  for (const Issue& issue : issues.all()) {
    const std::string& block = issue.place.block;
    const bool is_touched =
        edit.written.contains(block) || (issue.is_about_wiring && edit.has_connected);
    if (issue.severity != Severity::error || !is_touched) continue;

    messages.push_back(issue.message);
    problems.push_back(issue.problem());
    // The caller knows a new block only by its ref.
    for (const auto& [ref, key] : edit.refs.items()) {
      if (key != block) continue;
      messages.back() += fmt::format(" (ref \"{}\")", ref);
      problems.back().block = ref;
    }
  }
  if (messages.empty()) return {};

  Failure refusal = invalid("Nothing was saved. Fix this and call again:\n{}",
                            shorten(join(messages, "\n"), limits::error_chars_max));
  refusal.error().problems = std::move(problems);
  return refusal;
}

Json describe(Revision revision, bool is_for_editor) {
  Json json = {
      {"revision", revision.number}, {"at", to_iso(revision.created_at)}, {"by", revision.author}};
  if (is_for_editor) {
    // What a new block outputs is a help for agents, which the editor's history has no use for.
    for (std::string& change : revision.changes)
      change = change.substr(0, change.find(" (outputs: "));
    json["blocks"] = revision.blocks;
  }
  json["changes"] = std::move(revision.changes);
  return json;
}

}  // namespace

Result<Json> get_block_schemas(const Call& call) {
  const Result<Project> project = call.project();
  if (!project && call.has("projectId")) return Failure(project.error());
  const Catalog catalog =
      project ? call.session.checker().catalog(project->id) : built_in_catalog();
  if (call.wants_data()) return declare_blocks(catalog.specs());
  if (call["blockTypes"].empty()) return type_table(catalog.specs());

  std::string unknown;
  std::vector<const BlockSpec*> specs;
  for (const Json& type : call["blockTypes"]) {
    if (const auto spec = catalog.resolve(type.get<std::string>())) {
      specs.push_back(*spec);
    } else {
      unknown += spec.error().message + "\n\n";
    }
  }
  return specs.empty() ? unknown : unknown + contracts(specs);
}

Result<Json> get_canvas(const Call& call) {
  const Item item = TRY(call.target());

  Json result = {{"revision", item.revision}};
  merge_members(result, TRY(view_canvas(call.store().working_copy(item),
                                        call.session.checker().catalog(item.project_id),
                                        view_options(call))));
  return result;
}

Result<Json> edit_canvas(const Call& call) {
  Item item = TRY(call.target());
  if (call.integer("revision") != item.revision) {
    return fail(ErrorCode::stale_revision,
                "Canvas changed since you read it: it is at revision {}. Call get_canvas again and "
                "redo the edit.",
                item.revision);
  }
  Checker& checker = call.session.checker();
  const FindRemoved find_removed = [&](const std::string& key) {
    return call.store().revisions.find_block(item.id, key);
  };
  const Canvas before = call.store().working_copy(item);
  Edit edit = TRY(apply_ops(before, call["ops"], checker.catalog(item.project_id), find_removed));
  if (call.flag("auto_layout")) {
    lay_out(edit.canvas);
    edit.changes.emplace_back("laid out the canvas");
  }
  // The canvas is validated even with `validate: false`, to know whether development can run it.
  Issues issues = checker.validate(item, item.settings, edit.canvas).issues;
  if (call.flag("validate")) TRY(refuse_errors_of(edit, issues));
  if (!edit.changes.empty())
    TRY(save_draft(call, item, edit.canvas, {.changes = edit.changes, .blocks = edit.named},
                   issues));

  remind_of_notes(before, edit.canvas, issues);

  Json result = {{"revision", item.revision}};
  if (!edit.changes.empty()) result["changes"] = edit.changes;
  if (!edit.refs.empty()) result["refs"] = std::move(edit.refs);
  if (call.flag("validate")) result["issues"] = list_issues(call, issues);
  if (!edit.changes.empty()) audit(call, result);  // a mere check is no edit
  return result;
}

Result<Json> list_revisions(const Call& call) {
  Json rows = Json::array();
  for (const Revision& revision : call.store().revisions.page(TRY(call.target()).id, call.page())) {
    rows.push_back(describe(revision, call.wants_data()));
  }
  return page_result(call.page(), std::move(rows));
}

Result<Json> restore_revision(const Call& call) {
  Item item = TRY(call.target());
  const std::int64_t number = call.integer("revision");
  if (number > item.revision)
    return about_field("revision", fail(ErrorCode::not_found,
                                        "Revision not found. The newest is {}.", item.revision));
  Canvas canvas = call.store().revisions.canvas(item.id, number);
  canvas.reserve_keys_of(call.store().working_copy(item));
  const Issues issues = call.session.checker().validate(item, item.settings, canvas).issues;
  TRY(save_draft(call, item, canvas, {.changes = {fmt::format("restored revision {}", number)}},
                 issues));

  Json result = {{"revision", item.revision}};
  if (!issues.all().empty()) result["issues"] = issues.to_list();
  return result;
}

}  // namespace easel
