#include "model/canvas/block_spec.h"

#include "base/text.h"

namespace easel {
namespace {

std::optional<std::string> check_saved_name(const Json& setting) {
  const std::string& name = text_member(setting, "name");
  if (!flag_member(setting, "enabled") || (is_word(name, "_$") && !is_digit(name.front())))
    return std::nullopt;
  return fmt::format(
      "name \"{}\" is not a valid identifier. Start it with a letter, _ or $, then use letters, "
      "digits, _ or $.",
      shorten(name, 60));
}

// Switching the mode leaves the other mode's fields in the data, where they do no harm.
std::vector<Field> fields_for_mode(const std::vector<Field>& fields, bool is_multiple) {
  std::vector<Field> result;
  result.reserve(fields.size() + 2);
  for (const Field& field : fields)
    result.push_back(is_multiple ? optional(field.name, schema::any()).hidden() : field);
  result.push_back(optional("mode", schema::choice({"single", "multiple"})));
  result.push_back(is_multiple ? required("items", schema::list(schema::object(fields)))
                               : optional("items", schema::any()));
  return result;
}

}  // namespace

const std::vector<Field>& common_fields() {
  static const std::vector<Field> fields = {
      optional("blockName", schema::text().at_most(255), "Unique on the canvas."),
      optional("blockDescription", schema::text(), "A note: why the block is there."),
      optional(
          "saveAsVariable",
          schema::object({optional("enabled", schema::boolean()), optional("name", schema::text())})
              .where(check_saved_name),
          "Later blocks read the output as outputs.<name>."),
      optional("repeatable", schema::boolean(),
               "A write whose outcome is unknown may be made again."),
      optional("continueOnError", schema::boolean(), "A failure becomes the output {error}.")};
  return fields;
}

std::string saved_as(const Json& data) {
  const Json& setting = member(data, "saveAsVariable");
  return flag_member(setting, "enabled") ? text_member(setting, "name") : "";
}

const Json& BlockCheck::operator[](std::string_view field) const {
  const auto declared = std::ranges::find(spec.fields, field, &Field::name);
  const Json* value = declared == spec.fields.end() ? nullptr : field_value(*declared, block.data);
  return value == nullptr ? member(block.data, field) : *value;
}

void BlockCheck::warn_of_no_effect(std::string_view path, std::string_view when) const {
  issues.warn({block.key, std::string(path)}, "{}.{} has no effect {}.", block.key, path, when);
}

void BlockCheck::warn_if_chosen(std::initializer_list<const char*> fields,
                                std::string_view when) const {
  for (const Field& field : spec.fields) {
    if (std::ranges::count(fields, field.name) > 0 &&
        field.is_chosen(member(block.data, field.name)))
      warn_of_no_effect(field.name, when);
  }
}

const HandleSpec* BlockSpec::find_handle(Handle handle) const {
  const auto found = std::ranges::find(handles, handle, &HandleSpec::handle);
  return found == handles.end() ? nullptr : &*found;
}

bool BlockSpec::saves_through(Handle handle) const {
  const HandleSpec* found = find_handle(handle);
  return found != nullptr && (handle == Handle::source || found->saves_output);
}

std::string BlockSpec::refusal_on(Kind kind) const {
  const KindRules& rules = rules_of(kind);
  if (placement == Placement::durable_runs && rules.answers_a_caller) {
    return fmt::format(
        "a {} block waits, so a route cannot hold it. Put it in a workflow, and start that with "
        "trigger_workflow.",
        type);
  }
  if (placement == Placement::flows && !rules.is_dag)
    return fmt::format("a {} block works only in a flow.", type);
  const bool wraps = std::ranges::any_of(handles, wraps_a_chain, &HandleSpec::handle);
  if (rules.is_dag &&
      (wraps || placement == Placement::chains || placement == Placement::requests)) {
    return fmt::format("a flow cannot hold a {} block, which {}. Put it in a custom block.", type,
                       wraps ? "wraps a chain" : "belongs to a request or a chain");
  }
  return "";
}

bool BlockSpec::is_multiple(const Json& data) const {
  return multiple != Multiple::unsupported && text_member(data, "mode") == "multiple";
}

Schema BlockSpec::schema_for(const Json& data) const {
  std::vector<Field> all =
      multiple == Multiple::unsupported ? fields : fields_for_mode(fields, is_multiple(data));
  all.insert(all.end(), common_fields().begin(), common_fields().end());
  if (takes_any_field) {
    for (const auto& [field, value] : data.items()) {
      if (std::ranges::count(all, field, &Field::name) == 0)
        all.push_back(optional(field, schema::any().or_js_inside()));
    }
  }
  return schema::object(std::move(all));
}

}  // namespace easel
