#include "supervisor/tools/items/custom_blocks.h"

#include "base/text.h"
#include "model/suites/suite.h"
#include "runtime/blocks/custom_call.h"
#include "supervisor/tools/items/items.h"
#include "supervisor/tools/items/references.h"

namespace easel {
namespace {

constexpr std::size_t name_chars_max = 29;

std::string_view bare_name(std::string_view name) {
  return name.starts_with(block_type::custom_prefix) ? name.substr(block_type::custom_prefix.size())
                                                     : name;
}

}  // namespace

std::string custom_block_type(const std::string& given) {
  return fmt::format("{}{}", block_type::custom_prefix, bare_name(given));
}

std::optional<std::string> check_custom_block_name(const Json& value) {
  const std::string_view name = bare_name(value.get_ref<const std::string&>());
  if (is_word(name, "_") && name == to_lower(name) && name.size() <= name_chars_max)
    return std::nullopt;
  return fmt::format("use up to {} lower-case letters, digits and _", name_chars_max);
}

Result<> check_custom_block(const Call&, const Item& item) {
  if (item.fields->usage != "middleware" || item.settings->input_params.empty()) return {};
  return invalid_field("inputParams", "a middleware block takes no parameters");
}

Warnings custom_block_warnings(const Call&, const Item& item) {
  Warnings found;
  const Json& params = item.settings.json().at("inputParams");
  if (item.fields->usage == "test" && !params.empty())
    found.emplace_back("inputParams has no effect on a test block, since a suite sets none.");
  for (std::size_t i = 0; i < params.size(); ++i) {
    if (text_member(params[i], "type") != "dropdown" && !is_blank(member(params[i], "options")))
      found.push_back(
          fmt::format("inputParams[{}].options has no effect unless type is dropdown.", i));
  }
  return found;
}

Result<> check_custom_block_is_unused(const Call& call, const Item& item) {
  for (const TestSuite& suite : call.store().suites.of_project(item.project_id)) {
    for (const auto& [role, id] : suite.fields->helper_ids()) {
      if (id != item.id) continue;
      return fail(ErrorCode::in_use,
                  "The {} is in use as the {} of the test suite {}. Take it out there first.",
                  mention(item), role, to_text(suite.name));
    }
  }
  return check_is_unused(call, item);
}

Json custom_block_details(const Call& call, const Item& item) {
  return {{"references", describe(find_users(call.store(), item))}};
}

Result<Json> list_custom_blocks(const Call& call) {
  return list_items(call, Kind::custom_block, {"label", "description", "usage"});
}

}  // namespace easel
