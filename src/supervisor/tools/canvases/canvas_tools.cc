#include "base/text.h"
#include "runtime/blocks/registry.h"
#include "model/canvas/contract.h"
#include "model/canvas/declarations.h"
#include "model/canvas/edit.h"
#include "model/canvas/layout.h"
#include "model/canvas/ops.h"
#include "model/canvas/view.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/canvases/drafts.h"

namespace easel {
namespace {

Result<Json> get_block_schemas(const Call& call) {
  const Result<Project> project = call.project();
  if (!project && call.has("projectId")) return Failure(project.error());
  const Catalog catalog = project ? call.server.checker().catalog(project->id) : built_in_catalog();
  if (call.text("format") == "json") return declare_blocks(catalog.specs());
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
  ViewOptions options{.is_compact = call.flag("compact"), .has_positions = call.flag("layout")};
  if (call.has("blocks")) call["blocks"].get_to(options.only_blocks);
  Json result = {{"revision", item.revision}};
  merge_members(result, TRY(view_canvas(call.store().working_copy(item),
                                        call.server.checker().catalog(item.project_id), options)));
  return result;
}

// Errors on blocks that the edit left alone never refuse it.
Result<> refuse_errors_of(const Edit& edit, const Issues& issues) {
  std::vector<std::string> messages;
  for (const Issue& issue : issues.all()) {
    const bool is_touched =
        edit.written.contains(issue.block) || (issue.is_about_wiring && edit.has_connected);
    if (issue.severity != Severity::error || !is_touched) continue;
    messages.push_back(issue.message);
    // The caller knows a new block only by its ref.
    for (const auto& [ref, key] : edit.refs.items()) {
      if (key == issue.block) messages.back() += fmt::format(" (ref \"{}\")", ref);
    }
  }
  if (messages.empty()) return {};
  return invalid("Nothing was saved. Fix this and call again:\n{}",
                 shorten(join(messages, "\n"), limits::error_chars_max));
}

Result<Json> edit_canvas(const Call& call) {
  Item item = TRY(call.target());
  if (call.integer("revision") != item.revision) {
    return fail(ErrorCode::conflict,
                "Canvas changed since you read it: it is at revision {}. Call get_canvas again and "
                "redo the edit.",
                item.revision);
  }
  Checker& checker = call.server.checker();
  const FindRemoved find_removed = [&](const std::string& key) {
    return call.store().revisions.find_block(item.id, key);
  };
  const Canvas before = call.store().working_copy(item);
  Edit edit = TRY(apply_ops(before, call["ops"], checker.catalog(item.project_id), find_removed));
  if (call.flag("auto_layout")) {
    lay_out(edit.canvas);
    edit.changes.emplace_back("laid out the canvas");
  }
  // Even with `validate: false`, to know whether development can run it.
  Issues issues = checker.validate(item, item.settings, edit.canvas).issues;
  if (call.flag("validate")) TRY(refuse_errors_of(edit, issues));
  if (!edit.changes.empty()) TRY(save_draft(call, item, edit.canvas, edit.changes, issues));
  call.is_audited = edit.changes.empty();  // a mere check is no edit
  remind_of_notes(before, edit.canvas, issues);

  Json result = {{"revision", item.revision}};
  if (!edit.changes.empty()) result["changes"] = edit.changes;
  if (!edit.refs.empty()) result["refs"] = std::move(edit.refs);
  if (call.flag("validate")) result["issues"] = issues.to_list();
  return result;
}

Result<Json> list_revisions(const Call& call) {
  Json rows = Json::array();
  for (const Revision& revision : call.store().revisions.page(TRY(call.target()).id, call.page())) {
    rows.push_back({{"revision", revision.number},
                    {"at", to_iso(revision.created_at)},
                    {"by", revision.author},
                    {"changes", revision.changes}});
  }
  return page_result(call.page(), std::move(rows));
}

Result<Json> restore_revision(const Call& call) {
  Item item = TRY(call.target());
  const std::int64_t number = call.integer("revision");
  if (number > item.revision)
    return fail(ErrorCode::not_found, "Revision not found. The newest is {}.", item.revision);
  Canvas canvas = call.store().revisions.canvas(item.id, number);
  canvas.reserve_keys_of(call.store().working_copy(item));
  const Issues issues = call.server.checker().validate(item, item.settings, canvas).issues;
  TRY(save_draft(call, item, canvas, {fmt::format("restored revision {}", number)}, issues));

  Json result = {{"revision", item.revision}};
  if (!issues.all().empty()) result["issues"] = issues.to_list();
  return result;
}

}  // namespace

std::vector<Tool> canvas_tools() {
  const Shape revision = shape::integer().at_least(0);
  return {
      {.name = "get_block_schemas",
       .description =
           "List the block types. With blockTypes: their fields, handles, output and an example.",
       .arguments = {optional("blockTypes", shape::list(shape::text()).at_most(10)),
                     project_argument(), format_argument()},
       .run = get_block_schemas},
      {.name = "get_canvas",
       .description = "A canvas's revision, blocks and edges. On a big one read compact first, "
                      "then the blocks you will change.",
       .arguments = {target_argument(),
                     optional("compact", shape::boolean(), "A one-line summary for each block."),
                     optional("blocks", shape::list(shape::text()), "Only these keys."),
                     optional("layout", shape::boolean(), "Add positions.")},
       .run = get_canvas},
      {.name = "edit_canvas",
       .description = "Apply ops in order, all or nothing. id, from and to take a block key or an "
                      "earlier ref; from may be \"if_1.success\". "
                      "A handle holds one edge, so disconnect it before you connect it again. "
                      "update_block merges data one level deep. "
                      "edit_code replaces text that occurs once. Empty ops only check.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {target_argument(),
                     required("revision", revision, "From get_canvas or the last edit."),
                     required("ops", ops_shape()),
                     optional("auto_layout", shape::boolean(),
                              "Tidies all blocks, as an insertion needs."),
                     optional("validate", shape::boolean(), "false stores invalid data too.")
                         .defaults_to(true)},
       .run = edit_canvas,
       .follow_up = check_databases,
       .is_quiet = true},
      {.name = "list_revisions",
       .description = "A canvas's edits, newest first.",
       .arguments = {target_argument(), page_argument()},
       .run = list_revisions},
      {.name = "restore_revision",
       .description = "Bring back an earlier state of a canvas, as a new revision.",
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {target_argument(), required("revision", revision)},
       .run = restore_revision,
       .is_quiet = true},
  };
}

}  // namespace easel
