#include <algorithm>

#include "base/text.h"
#include "model/canvas/checks.h"

namespace easel {
namespace {

constexpr std::size_t problems_per_block_max = 10;

void check_named_block(const Canvas& canvas, const FieldText& field_text, Issues& issues) {
  const std::string& key = field_text.finding.text;
  if (canvas.find(key) != nullptr) return;
  if (canvas.has_issued(key)) {
    issues.warn(field_text.place(), "{} names {}, which was removed. Take it out.",
                field_text.place().text(), key);
  } else {
    issues.error(field_text.place(),
                 "{}: no block \"{}\". Use the key of a block, or a ref of the same call.",
                 field_text.place().text(), shorten(key, 80));
  }
}

void note_variables(const Block& block, const BlockSpec& spec, Validation& result) {
  std::set<std::string> names;
  for (const Json& item :
       spec.is_multiple(block.data) ? block.data.at("items") : Json::array({block.data})) {
    const std::string& name = text_member(item, spec.variable_field);
    if (!names.insert(name).second) {
      result.issues.error({block.key, "items"}, "{}.items: {} \"{}\" is repeated. Keep one.",
                          block.key, spec.variable_field, name);
    }
  }
  result.variables.merge(names);
}

void check_parameters(const Block& block, const BlockSpec& spec, Issues& issues) {
  for (const auto& [name, value] : block.data.items()) {
    if (value.is_null() || std::ranges::count(spec.fields, name, &Field::name) > 0 ||
        std::ranges::count(common_fields(), name, &Field::name) > 0) {
      continue;
    }
    issues.warn({block.key, name},
                "{}.{}: {} declares no such parameter. get_custom_block lists its inputParams.",
                block.key, name, spec.type);
  }
}

// Only a warning: the integration may be made next, or be waiting for approval.
void check_connection(const Block& block, const BlockSpec& spec, const ValidationContext& context,
                      Issues& issues) {
  const std::string& connection = text_member(block.data, "connection");
  if (is_computed_text(connection) ||
      context.integration_of(connection).group == spec.connection_group)
    return;
  issues.warn(
      {block.key, "connection"},
      "{}.connection: the project has no {} integration \"{}\". list_integrations has the names.",
      block.key, spec.connection_group, shorten(connection, 80));
}

void check_placement(const Block& block, const BlockSpec& spec, const ValidationContext& context,
                     Issues& issues) {
  std::string reason = spec.refusal_on(context.kind);
  if (reason.empty() && context.refusal_of) reason = context.refusal_of(block);
  if (!reason.empty()) {
    issues.error(block.key, "{}: {}", block.key, reason);
  } else if (spec.placement == Placement::requests && rules_of(context.kind).is_durable) {
    issues.warn(block.key, "{} has no effect in a workflow, which has no request and no reply.",
                block.key);
  }
}

void check_common_fields(const BlockCheck& checked) {
  const BlockSpec& spec = checked.spec;
  const Json& saving = checked["saveAsVariable"];
  const bool can_save = std::ranges::any_of(
      spec.handles, [&](const HandleSpec& exit) { return spec.saves_through(exit.handle); });
  if (flag_member(saving, "enabled") && !can_save)
    checked.warn_of_no_effect("saveAsVariable", "on this block, which has no output of its own");
  if (!is_blank(member(saving, "name")) && !saving.contains("enabled"))
    checked.warn_of_no_effect("saveAsVariable", "without \"enabled\": true");
  if (checked.is_on("repeatable") && rules_of(checked.context.kind).answers_a_caller)
    checked.warn_of_no_effect("repeatable", "on a route, which is never run again");
  if (spec.multiple != Multiple::unsupported && !spec.is_multiple(checked.block.data) &&
      !is_blank(checked["items"]))
    checked.warn_of_no_effect("items", "unless mode is multiple");
}

// These switches mean the same in every block type that has them.
bool is_switched_off(const Block& block, const BlockSpec& spec, std::string_view path) {
  const std::string_view field = path.substr(0, path.find_first_of(".["));
  const auto is_off = [&](const char* name) {
    return std::ranges::count(spec.fields, name, &Field::name) > 0 &&
           !flag_member(block.data, name);
  };
  if (field == spec.code_field &&
      (is_off("transformEnabled") || is_off("useJs") || is_off("useValue")))
    return true;
  const bool takes_input = !spec.takes_any_field && (flag_member(block.data, "useParam") ||
                                                     flag_member(block.data, "useInput"));
  return takes_input && (field == "data" || field == "body" || field == "value");
}

void check_names(const Canvas& canvas, const Catalog& catalog, Issues& issues) {
  std::map<std::string_view, std::string_view> first_holders;
  for (const Block& block : canvas.blocks) {
    const std::string_view name = trim(text_member(block.data, "blockName"));
    const BlockSpec* spec = catalog.find(block.type);
    const bool is_default =
        name.empty() || name == "Name" || (spec != nullptr && name == spec->name);
    if (is_default) continue;
    if (const auto [holder, is_first] = first_holders.emplace(name, block.key); !is_first) {
      issues.warn(
          block.key,
          "{} and {} share the name \"{}\". Give each a unique blockName that says where it sits.",
          holder->second, block.key, name);
    }
  }
}

}  // namespace

std::vector<FieldText> check_blocks(const Canvas& canvas, const ValidationContext& context,
                                    Validation& result) {
  const Catalog& catalog = context.catalog;
  std::vector<FieldText> field_texts;
  for (const Block& block : canvas.blocks) {
    const auto resolved = catalog.resolve(block.type);
    if (!resolved) {
      result.issues.error(block.key, "{}: {}", block.key, resolved.error().message);
      continue;
    }
    const BlockSpec& spec = **resolved;
    check_placement(block, spec, context, result.issues);
    Inspection inspection = inspect(spec.schema_for(block.data), block.data);
    inspection.problems.resize(std::min(inspection.problems.size(), problems_per_block_max));
    for (const Problem& problem : inspection.problems)
      result.issues.error({block.key, problem.field}, "{}.{}", block.key, problem.text());
    for (Finding& finding : inspection.findings) {
      const bool is_off = is_switched_off(block, spec, finding.path);
      field_texts.push_back({block.key, std::move(finding), spec.own_name, is_off});
      if (field_texts.back().finding.kind == Finding::Kind::block_key)
        check_named_block(canvas, field_texts.back(), result.issues);
    }
    if (!inspection.problems.empty()) continue;

    if (!spec.variable_field.empty()) note_variables(block, spec, result);
    if (const std::string name = saved_as(block.data); !name.empty())
      result.variables.insert("outputs." + name);
    if (spec.takes_any_field) check_parameters(block, spec, result.issues);
    const BlockCheck checked{canvas, block, spec, context, result.issues};
    check_common_fields(checked);
    if (spec.check != nullptr) spec.check(checked);
    if (!spec.connection_group.empty() && context.integration_of)
      check_connection(block, spec, context, result.issues);
  }
  check_names(canvas, catalog, result.issues);
  return field_texts;
}

}  // namespace easel
