#include "supervisor/tools/items/items.h"

#include "base/charset.h"
#include "base/id.h"
#include "base/text.h"
#include "supervisor/tools/canvases/drafts.h"
#include "supervisor/tools/access/host_access.h"

namespace easel {
namespace {

constexpr std::array<const char*, 3> production_switches = {"active", "recordExecution",
                                                            "tracingEnabled"};

Failure required_at_creation(const ItemType& type, const Field& field) {
  return invalid("{}: is required to create a {}. To change one, give {}.", field.name,
                 to_lower(rules_of(type.kind).title), type.id_argument);
}

Result<> take_fields(const ItemType& type, const Call& call, const std::vector<Field>& fields,
                     Json& values) {
  for (const Field& field : fields) {
    const Json* given = call.sent(field);
    const bool is_fixed =
        values.contains(field.name) && std::ranges::count(type.fixed_fields, field.name) > 0;
    if (given != nullptr && is_fixed && *given != values[field.name])
      return invalid("{}: cannot be changed", field.name);
    if (given != nullptr) values[field.name] = *given;
    if (!values.contains(field.name) && field.is_required) return required_at_creation(type, field);
    if (!values.contains(field.name) && field.fallback) values[field.name] = *field.fallback;
    if (member(values, field.name).is_null()) values.erase(field.name);
  }
  return {};
}

Result<> take_name(const ItemType& type, const Call& call, Item& item) {
  if (!call.has("name"))
    return item.name.empty() ? required_at_creation(type, type.name) : Result<>();
  const std::string given(trim(call.text("name")));
  if (given.empty()) return invalid("name: must not be blank");
  const std::string name = type.stored_name != nullptr ? type.stored_name(given) : given;
  if (name == item.name) return {};
  if (!item.name.empty() && std::ranges::count(type.fixed_fields, "name") > 0)
    return invalid("name: cannot be changed");
  if (const auto other = call.store().items.find_by_name(item.project_id, item.kind, name)) {
    return fail(ErrorCode::conflict, "The {} already exists. To change it, give {} {}.",
                mention(*other), type.id_argument, other->id);
  }
  item.name = name;
  return {};
}

Result<Json> save_item(const ItemType& type, const Call& call) {
  const bool is_new = !call.has(type.id_argument);
  Item item = is_new ? Item{new_id(), TRY(call.project()).id, type.kind}
                     : TRY(call.item(type.kind, call.text(type.id_argument)));
  if (!is_new) TRY(check_may_change(call, item));
  const bool was_recorded = flag_member(item.fields, "recordExecution");
  TRY(take_name(type, call, item));
  TRY(take_fields(type, call, type.fields, item.fields));
  const Json earlier = item.settings;
  TRY(take_fields(type, call, type.settings, item.settings));
  if (type.resolve_links != nullptr) TRY(type.resolve_links(call, item, earlier));
  if (type.check_save != nullptr) TRY(type.check_save(call, item));
  call.store().items.save(item);
  if (is_new) TRY(start_draft(call, item));
  // Its name may be one that another draft is looking for, and its chains may lead anywhere.
  if (call.has("name") || chained_ids(item.settings) != chained_ids(earlier))
    TRY(check_may_change(call, item));
  if (is_new && (item.kind == Kind::custom_block || item.kind == Kind::flow))
    recheck_drafts(call, item.project_id);
  Json result = saved(item.id, type.warnings == nullptr ? Warnings() : type.warnings(call, item));
  if (type.after_save != nullptr) merge_members(result, TRY(type.after_save(call, item)));
  if (!was_recorded && flag_member(item.fields, "recordExecution")) {
    result["warning"] = "Recording production runs keeps callers' data, and costs time and disk.";
  }
  return result;
}

Review review_save(const ItemType& type, const Call& call) {
  if (!call.has(type.id_argument)) return std::nullopt;
  const Item item = TRY(call.item(type.kind, call.text(type.id_argument)));
  std::vector<std::string> switched;
  for (const char* name : production_switches) {
    const Json& wanted = member(call.arguments, name);
    if (wanted.is_boolean() && wanted != member(item.fields, name))
      switched.push_back(fmt::format("{} to {}", name, to_text(wanted)));
  }
  // Blocks can name what they start, so a new name could steer production elsewhere.
  if (rules_of(item.kind).is_durable && call.has("name") && trim(call.text("name")) != item.name)
    switched.push_back(fmt::format("the name to {}", to_text(call["name"])));
  if (switched.empty() || !item.is_promoted()) return std::nullopt;
  return change_to(item, fmt::format("In production, set {} for the {} (v{}).",
                                     join(switched, " and "), mention(item), item.live_version));
}

Json number_or_null(std::int64_t number) { return number == 0 ? Json() : Json(number); }

Json version_state(Store& store, const Item& item) {
  return {{"headVersionNumber", number_or_null(item.head_version)},
          {"prodVersionNumber", number_or_null(item.live_version)},
          {"uncommitted", is_uncommitted(store, item)}};
}

Result<Json> get_item(const ItemType& type, const Call& call) {
  const Item item = TRY(call.item(type.kind, call.text(type.id_argument)));
  Json result = {{"id", item.id}, {"projectId", item.project_id}, {"name", item.name}};
  merge_members(result, item.settings);
  merge_members(result, item.fields);
  if (type.details != nullptr) merge_members(result, type.details(call, item));
  merge_members(result, version_state(call.store(), item));
  return result;
}

Result<Json> delete_item(const ItemType& type, const Call& call) {
  const Item item = TRY(call.item(type.kind, call.text(type.id_argument)));
  TRY(check_may_change(call, item));
  if (type.check_delete != nullptr) TRY(type.check_delete(call, item));
  call.store().items.remove(item.id);
  call.store().logs.remove_resource(item.id);
  return Json{{"deleted", item.id}};
}

Review review_delete(const ItemType& type, const Call& call) {
  const Item item = TRY(call.item(type.kind, call.text(type.id_argument)));
  if (!item.is_promoted()) return std::nullopt;
  return change_to(item, fmt::format("Delete the {} with all its versions. v{} is in production.",
                                     mention(item), item.live_version));
}

std::vector<Field> save_arguments(const ItemType& type) {
  std::vector<Field> arguments = {optional(type.id_argument, shape::text(), "Leave out to create."),
                                  project_argument(), type.name};
  arguments.insert(arguments.end(), type.settings.begin(), type.settings.end());
  arguments.insert(arguments.end(), type.fields.begin(), type.fields.end());
  arguments.insert(arguments.end(), type.more_arguments.begin(), type.more_arguments.end());
  for (Field& argument : arguments) argument.is_required = false;
  return arguments;
}

}  // namespace

std::vector<Tool> item_tools(const ItemType& type) {
  const std::string_view kind = name_of(type.kind);
  const std::string noun = to_lower(rules_of(type.kind).title);
  const Field id = required(type.id_argument, shape::text());
  return {
      {.name = fmt::format("get_{}", kind),
       .description = fmt::format("A {}'s settings and version state.", noun),
       .arguments = {id},
       .run = std::bind_front(get_item, type)},
      {.name = fmt::format("save_{}", kind),
       .description = type.save_description,
       .role = Role::creator,
       .effect = Tool::Effect::writes,
       .arguments = save_arguments(type),
       .run = std::bind_front(save_item, type),
       .review = std::bind_front(review_save, type)},
      {.name = fmt::format("delete_{}", kind),
       .description = fmt::format("Delete a {} and its history.", noun),
       .role = Role::creator,
       .effect = Tool::Effect::destroys,
       .arguments = {id},
       .run = std::bind_front(delete_item, type),
       .review = std::bind_front(review_delete, type)},
  };
}

std::vector<Field> runnable_fields() {
  return {
      optional("description", shape::text().at_most(2000)),
      optional("active", shape::boolean(), "On in production, once promoted.").defaults_to(false),
      optional("devActive", shape::boolean()).defaults_to(true),
      optional("recordExecution", shape::boolean()).defaults_to(false),
      optional("devRecordExecution", shape::boolean()).defaults_to(true),
      optional("tracingEnabled", shape::boolean()).defaults_to(false),
      optional("devTracingEnabled", shape::boolean()).defaults_to(false)};
}

Result<Json> list_items(const Call& call, Kind kind, const std::vector<const char*>& columns) {
  const std::string wanted = search_form(call.text("search"));
  Json rows = Json::array();
  for (const Item& item : call.store().items.of_project(TRY(call.project()).id, kind)) {
    const bool is_path_wanted =
        wanted.starts_with('/') && search_form(text_member(item.settings, "path")).contains(wanted);
    if (!is_path_wanted && !search_form(item.name).contains(wanted)) continue;
    Json row = {{"id", item.id}, {"name", item.name}};
    for (const char* column : columns)
      row[column] = member(item.settings.contains(column) ? item.settings : item.fields, column);
    if (call.flag("versions")) merge_members(row, version_state(call.store(), item));
    rows.push_back(std::move(row));
  }
  return rows;
}

Field versions_argument() { return optional("versions", shape::boolean(), "Add version states."); }

Tool paged_list_tool(Kind kind, std::vector<const char*> columns) {
  return {.name = fmt::format("list_{}s", name_of(kind)),
          .description = fmt::format("List {}s.", name_of(kind)),
          .arguments = {project_argument(), optional("search", shape::text()), page_argument(),
                        versions_argument()},
          .run = [kind, columns = std::move(columns)](const Call& call) -> Result<Json> {
            return page_of(call.page(), TRY(list_items(call, kind, columns)));
          }};
}

bool is_uncommitted(Store& store, const Item& item) {
  const std::optional<Version> head = store.versions.find(item.id, item.head_version);
  if (!head || !same_json(head->settings, item.settings)) return true;
  if (head->revision == item.revision) return false;
  // Keys that were spent on blocks since removed are no change.
  Canvas committed = store.canvas_of(*head);
  const Canvas working = store.working_copy(item);
  committed.reserve_keys_of(working);
  return !same_json(encode(committed), encode(working));
}

std::string mention(const Item& item) {
  return fmt::format("{} {}", to_lower(rules_of(item.kind).title), to_text(item.name));
}

}  // namespace easel
