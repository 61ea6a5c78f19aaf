#include "supervisor/tools/canvases/drafts.h"

#include "supervisor/tools/access/host_access.h"

#include "base/text.h"

namespace easel {
namespace {

void log_compilation(Store& store, const Item& item, const Issues& issues) {
  SystemLog entry{.project_id = item.project_id,
                  .type = "compile",
                  .level = "info",
                  .resource_type = std::string(name_of(item.kind)),
                  .resource_id = item.id,
                  .message = fmt::format("Compiled revision {}.", item.revision)};
  if (!issues.all().empty()) entry.detail["issues"] = issues.to_list();
  if (issues.has_errors()) {
    entry.level = "error";
    entry.message = fmt::format(
        "Revision {} does not compile, so development keeps running revision {}. {}", item.revision,
        item.good_revision, shorten(join(issues.error_messages(), " "), limits::error_chars_max));
  }
  store.logs.replace(entry);
}

}  // namespace

void recheck_drafts(const Call& call, const std::string& project_id) {
  for (Item& item : call.store().items.of_project(project_id)) {
    if (item.good_revision == item.revision) continue;
    const Issues issues =
        call.server.checker().validate(item, item.settings, call.store().working_copy(item)).issues;
    if (issues.has_errors()) continue;
    item.good_revision = item.revision;
    call.store().items.save(item);
    log_compilation(call.store(), item, issues);
  }
}

Result<> start_draft(const Call& call, const Item& item) {
  TRY(call.store().revisions.add(item.id, {0, wall_time(), call.caller.name, {"created"}},
                                 Canvas::starter(item.kind)));
  log_compilation(call.store(), item, {});
  return {};
}

Result<> save_draft(const Call& call, Item& item, const Canvas& canvas,
                    std::vector<std::string> changes, const Issues& issues) {
  TRY(check_may_change(call, item, canvas));
  ++item.revision;
  if (!issues.has_errors()) item.good_revision = item.revision;
  TRY(call.store().revisions.add(
      item.id, {item.revision, wall_time(), call.caller.name, std::move(changes)}, canvas));
  call.store().items.save(item);
  log_compilation(call.store(), item, issues);
  const Json event = {{"type", "canvas"},
                      {"target", {{"kind", name_of(item.kind)}, {"id", item.id}}},
                      {"revision", item.revision},
                      {"by", call.caller.name}};
  call.store().after_commit([&server = call.server, project = item.project_id, event] {
    server.runs().events().publish(project, event);
  });
  return {};
}

std::string stale_draft_warning(const Item& item) {
  if (item.good_revision == item.revision) return "";
  return fmt::format(
      "Revision {} has errors, so revision {} ran. edit_canvas with empty ops lists them.",
      item.revision, item.good_revision);
}

}  // namespace easel
