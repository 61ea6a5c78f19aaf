#include "supervisor/tools/items/references.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "supervisor/tools/items/items.h"

namespace easel {

std::optional<Item> find_named(Store& store, const std::string& project_id, Kind kind,
                               const std::string& reference) {
  std::optional<Item> item = store.items.find(reference);
  if (item && item->project_id == project_id && item->kind == kind) return item;
  const bool lacks_prefix =
      kind == Kind::custom_block && !reference.starts_with(block_type::custom_prefix);
  return store.items.find_by_name(
      project_id, kind,
      fmt::format("{}{}", lacks_prefix ? block_type::custom_prefix : "", reference));
}

Result<Item> custom_block_for(Store& store, const std::string& project_id,
                              const std::string& reference, std::string_view usage,
                              const char* field) {
  std::optional<Item> block = find_named(store, project_id, Kind::custom_block, reference);
  if (!block)
    return invalid_field(field, "there is no custom block {}. list_custom_blocks has the ids.",
                         to_text(shorten(reference, 80)));
  if (block->fields->usage == usage) return std::move(*block);
  return invalid_field(field, "{} has the usage {}. This needs a custom block with the usage {}.",
                       block->name, block->fields->usage, usage);
}

std::vector<Reference> find_references(Store& store, const std::string& project_id,
                                       const std::function<bool(const Block&)>& uses,
                                       const std::string& chained_id) {
  const auto is_chained_in = [&](const Document<ItemSettings>& settings) {
    return std::ranges::count(settings->chained_ids(), chained_id) > 0;
  };
  std::vector<Reference> references;
  for (const Item& item : store.items.of_project(project_id)) {
    const auto is_used_in = [&](std::int64_t revision) {
      return std::ranges::any_of(store.revisions.canvas(item.id, revision).blocks, uses);
    };
    const std::optional<Version> live = store.live_version(item);
    const Reference reference{
        item, live && (is_chained_in(live->settings) || is_used_in(live->revision)),
        is_chained_in(item.settings) || is_used_in(item.revision) ||
            (item.good_revision != item.revision && is_used_in(item.good_revision))};
    if (reference.is_in_production || reference.is_in_working_copy) references.push_back(reference);
  }
  return references;
}

std::vector<Reference> find_users(Store& store, const Item& used) {
  const auto uses = [&](const Block& block) {
    if (used.kind == Kind::flow)
      return block.inlined_flow() == used.id || block.inlined_flow() == used.name;
    return used.kind == Kind::custom_block && block.type == used.name;
  };
  std::vector<Reference> references = find_references(store, used.project_id, uses, used.id);
  std::erase_if(references,
                [&](const Reference& reference) { return reference.user.id == used.id; });
  return references;
}

Json describe(const std::vector<Reference>& references) {
  Json list = Json::array();
  for (const auto& [user, is_in_production, is_in_working_copy] : references) {
    list.push_back({{"kind", name_of(user.kind)},
                    {"id", user.id},
                    {"name", user.name},
                    {"inProduction", is_in_production},
                    {"inWorkingCopy", is_in_working_copy}});
  }
  return list;
}

Result<> refuse_if_used(std::string_view what, const std::vector<Reference>& references) {
  if (references.empty()) return {};
  std::vector<std::string> users;
  users.reserve(references.size());
  for (const Reference& reference : references)
    users.push_back(mention(reference.user) +
                    (reference.is_in_production ? " (in production)" : ""));
  return fail(ErrorCode::in_use, "{} is in use by {}. Take it out there first.", what,
              join(users, ", "));
}

Result<> check_is_unused(const Call& call, const Item& item) {
  return refuse_if_used("The " + mention(item), find_users(call.store(), item));
}

}  // namespace easel
