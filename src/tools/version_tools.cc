#include "base/id.h"
#include "canvas/view.h"
#include "tools/items.h"

namespace easel {
namespace {

Json describe(const Item& item, const Version& version) {
  return {{"versionId", version.id},
          {"versionNumber", version.number},
          {"title", version.title},
          {"description", version.description},
          {"author", version.author},
          {"createdAt", to_iso(version.created_at)},
          {"isHead", version.number == item.head_version},
          {"isProd", version.number == item.live_version},
          {"parentVersionId", text_or_null(version.parent_id)}};
}

Result<Json> commit_version(const Call& call) {
  Store& store = call.store();
  Item item = TRY(call.item());
  if (!is_uncommitted(store, item))
    return fail(ErrorCode::conflict, "Nothing to commit: the working copy is the same as v{}.",
                item.head_version);
  const std::optional<Version> head = store.versions.find(item.id, item.head_version);
  const Version version{.id = new_id(),
                        .item_id = item.id,
                        .number = store.versions.next_number(item.id),
                        .title = call.text("title"),
                        .description = call.text("description"),
                        .author = call.caller.name,
                        .created_at = wall_time(),
                        .parent_id = head ? head->id : "",
                        .revision = item.revision,
                        .settings = item.settings};
  store.versions.add(version);
  item.head_version = version.number;
  store.items.save(item);
  return describe(item, version);
}

Result<Json> list_versions(const Call& call) {
  const Item item = TRY(call.item());
  Json versions = Json::array();
  for (const Version& version : call.store().versions.of_item(item.id))
    versions.push_back(describe(item, version));
  return Json{{"uncommitted", is_uncommitted(call.store(), item)},
              {"versions", std::move(versions)}};
}

Result<Json> get_version(const Call& call) {
  const Item item = TRY(call.item());
  const Version version = TRY(call.version_of(item));
  ViewOptions options{.is_compact = call.flag("compact")};
  if (call.has("blocks")) call["blocks"].get_to(options.only_blocks);
  Json result = describe(item, version);
  result["settings"] = version.settings;
  merge_members(result, TRY(view_canvas(call.store().canvas_of(version),
                                        call.server.checker().catalog(item.project_id), options)));
  return result;
}

}  // namespace

std::vector<Tool> version_tools() {
  const Field id = required("id", shape::text());
  return {
      {.name = "commit_version",
       .description = "Freeze the working copy as a version that can be promoted.",
       .role = Role::creator,
       .effect = Tool::Effect::writes,
       .arguments = {kind_argument(), id, required("title", shape::text().between(1, 255)),
                     optional("description", shape::text().at_most(5000))},
       .run = commit_version},
      {.name = "list_versions",
       .description = "List versions, newest first.",
       .arguments = {kind_argument(), id},
       .run = list_versions},
      {.name = "get_version",
       .description = "A version's settings and canvas.",
       .arguments = {kind_argument(), id, required("versionId", shape::text()),
                     optional("compact", shape::boolean()),
                     optional("blocks", shape::list(shape::text()))},
       .run = get_version},
  };
}

}  // namespace easel
