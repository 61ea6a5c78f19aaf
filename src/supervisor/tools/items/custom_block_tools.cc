#include "base/text.h"
#include "runtime/blocks/custom_call.h"
#include "model/suites/suite.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/references.h"

namespace easel {
namespace {

constexpr std::size_t name_chars_max = 29;

std::string_view bare_name(std::string_view name) {
  return name.starts_with(block_type::custom_prefix) ? name.substr(block_type::custom_prefix.size())
                                                     : name;
}

std::string stored_name(const std::string& given) {
  return fmt::format("{}{}", block_type::custom_prefix, bare_name(given));
}

std::optional<std::string> check_name(const Json& value) {
  const std::string_view name = bare_name(value.get_ref<const std::string&>());
  if (is_word(name, "_") && name == to_lower(name) && name.size() <= name_chars_max)
    return std::nullopt;
  return fmt::format("use up to {} lower-case letters, digits and _", name_chars_max);
}

std::optional<std::string> check_params(const Json& params) {
  std::set<std::string> names;
  for (const Json& param : params) {
    const std::string& name = text_member(param, "name");
    if (is_reserved_in_call(name))
      return fmt::format("\"{}\" is a field of every call. Choose another name.", name);
    if (!names.insert(name).second) return fmt::format("two parameters are named \"{}\"", name);
    if (text_member(param, "type") == "dropdown" && member(param, "options").empty())
      return fmt::format("the dropdown \"{}\" needs options", name);
  }
  return std::nullopt;
}

Shape params_shape() {
  const Shape type = shape::choice({"text_input", "checkbox", "array_editor", "dropdown",
                                    "integration_selector", "app_config_selector"});
  const Shape option =
      shape::object({required("label", shape::text()), required("value", shape::scalar())});
  return shape::list(shape::object(
                         {required("name", shape::text().between(1, 100)), required("type", type),
                          optional("label", shape::text()), optional("description", shape::text()),
                          optional("options", shape::list(option)),
                          optional("group", shape::text()), optional("variant", shape::text()),
                          optional("tags", shape::list(shape::text()))}))
      .at_most(200)
      .where(check_params);
}

Result<> check_save(const Call&, const Item& item) {
  if (text_member(item.fields, "usage") != "middleware" || item.settings.at("inputParams").empty())
    return {};
  return invalid("inputParams: a middleware block takes no parameters");
}

Warnings warnings(const Call&, const Item& item) {
  Warnings found;
  const Json& params = item.settings.at("inputParams");
  if (text_member(item.fields, "usage") == "test" && !params.empty())
    found.emplace_back("inputParams has no effect on a test block, since a suite sets none.");
  for (std::size_t i = 0; i < params.size(); ++i) {
    if (text_member(params[i], "type") != "dropdown" && !is_blank(member(params[i], "options")))
      found.push_back(
          fmt::format("inputParams[{}].options has no effect unless type is dropdown.", i));
  }
  return found;
}

Result<> check_delete(const Call& call, const Item& item) {
  for (const TestSuite& suite : call.store().suites.of_project(item.project_id)) {
    for (const auto& [role, id] : helper_ids(suite.fields)) {
      if (id != item.id) continue;
      return fail(ErrorCode::conflict,
                  "The {} is in use as the {} of the test suite {}. Take it out there first.",
                  mention(item), role, to_text(suite.name));
    }
  }
  return check_is_unused(call, item);
}

Json details(const Call& call, const Item& item) {
  return {{"references", describe(find_users(call.store(), item))}};
}

Result<Json> list_custom_blocks(const Call& call) {
  return list_items(call, Kind::custom_block, {"label", "description", "usage"});
}

}  // namespace

std::vector<Tool> custom_block_tools() {
  std::vector<Tool> tools = item_tools(
      {.kind = Kind::custom_block,
       .id_argument = "customBlockId",
       .save_description = "Create a reusable canvas (name, label), or change the fields sent. Its "
                           "block type is user_defined.project.<name>. "
                           "Callers set inputParams in data; its canvas reads params and input.",
       .name = required("name", shape::text().where(check_name), "[a-z0-9_], fixed."),
       .fields =
           {optional("label", shape::text().at_most(50)).defaults_to(""),
            optional("description", shape::text().at_most(2000)).defaults_to(""),
            optional("usage", shape::choice({"flow", "middleware", "test"})).defaults_to("flow"),
            optional("docs", shape::text().at_most(100'000)).defaults_to(""),
            optional("icon", shape::text().at_most(255)),
            optional("iconUrl", shape::text().at_most(100'000))},
       .settings = {optional("inputParams", params_shape()).defaults_to(Json::array())},
       .fixed_fields = {"name", "usage"},
       .stored_name = stored_name,
       .check_save = check_save,
       .warnings = warnings,
       .check_delete = check_delete,
       .details = details});
  tools.push_back({.name = "list_custom_blocks",
                   .description = "List custom blocks.",
                   .arguments = {project_argument(), versions_argument()},
                   .run = list_custom_blocks});
  return tools;
}

}  // namespace easel
