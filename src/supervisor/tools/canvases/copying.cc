#include "supervisor/tools/canvases/copying.h"

#include "base/text.h"
#include "model/canvas/copy.h"
#include "model/canvas/edit.h"
#include "model/canvas/ops.h"
#include "supervisor/tools/canvases/database_check.h"
#include "supervisor/tools/canvases/drafts.h"

namespace easel {
namespace {

Result<Canvas> connected(Canvas canvas, const Json& origin, const Copy& copy,
                         const Catalog& catalog) {
  if (origin.is_null()) return canvas;
  Json op = origin.is_string() ? Json{{"from", origin}} : origin;
  merge_members(op, {{"op", "connect"}, {"to", copy.first}});
  Result<Edit> edit = apply_ops(std::move(canvas), Json::array({op}), catalog, nullptr);
  if (!edit)
    return invalid_field("connect_from", "{}", trim(split_once(edit.error().message, ':').second));
  return std::move(edit->canvas);
}

}  // namespace

Result<Json> copy_blocks(const Call& call) {
  const Item source = TRY(call.target("from"));
  Item target = TRY(call.target("to"));
  if (source.project_id != target.project_id)
    return invalid_field("to", "is in another project. Use export_project and import_project.");
  Checker& checker = call.session.checker();
  const Catalog catalog = checker.catalog(target.project_id);
  std::optional<Position> corner;
  if (call.has("position")) corner = read_position(call["position"]);

  const Canvas before = call.store().working_copy(target);
  Canvas canvas = before;
  const Copy copy =
      TRY(copy_blocks_into(canvas, call.store().working_copy(source),
                           call["keys"].get<std::vector<std::string>>(), corner, catalog));
  canvas = TRY(connected(std::move(canvas), call["connect_from"], copy, catalog));
  Issues issues = checker.validate(target, target.settings, canvas).issues;
  for (const Issue& issue : issues.all()) {
    if (issue.severity == Severity::error && before.find(issue.place.block) == nullptr) {
      Failure refusal = invalid("Nothing was copied. {}", issue.message);
      refusal.error().problems = {issue.problem()};
      return refusal;
    }
  }
  remind_of_notes(before, canvas, issues);
  TRY(save_draft(call, target, canvas,
                 {.changes = {fmt::format("copied {} from {}", count_of(copy.keys.size(), "block"),
                                          to_text(source.name))}},
                 issues));

  Json result = {{"target", {{"kind", name_of(target.kind)}, {"id", target.id}}},
                 {"revision", target.revision},
                 {"keys", copy.keys}};
  if (!copy.warnings.empty()) result["warnings"] = copy.warnings;
  if (!issues.all().empty()) result["issues"] = issues.to_list();
  return result;
}

}  // namespace easel
