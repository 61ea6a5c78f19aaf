#include "model/canvas/contract.h"

#include "base/text.h"
#include "model/schema/describe.h"

namespace easel {
namespace {

std::string as_cell(std::string text) {
  std::ranges::replace_if(text, is_control, ' ');
  return replace_all(text, "|", "\\|");
}

std::string handles_text(const BlockSpec& spec) {
  std::vector<std::string> parts;
  parts.reserve(spec.handles.size());
  for (const HandleSpec& handle : spec.handles)
    parts.push_back(fmt::format("`{}`: {}", name_of(handle.handle), handle.meaning));
  return parts.empty() ? "none." : join(parts, " ");
}

std::string multiple_text(Multiple multiple) {
  return fmt::format(
      "Also takes `{{mode: \"multiple\", items: [...]}}`, with these fields in each item{}.",
      multiple == Multiple::collects_outputs ? ", and then outputs a list" : "");
}

std::string placement_text(const BlockSpec& spec) {
  std::string text;
  if (spec.placement == Placement::flows) text = "Only in flows. ";
  if (spec.placement == Placement::durable_runs) text = "Not on routes. ";
  if (!spec.refusal_on(Kind::flow).empty()) text = "Not in flows. ";
  if (spec.uses_host == always)
    text += "A host block: it needs an admin token, or one made with --host.";
  return std::string(trim(text));
}

std::string contract(const BlockSpec& spec) {
  std::vector<std::string> paragraphs = {"## " + spec.type,
                                         std::string(trim(spec.summary + " " + spec.details))};
  const std::string fields = field_lines(spec.fields);
  paragraphs.emplace_back(fields.empty() ? "No fields." : trim(fields));
  if (spec.multiple != Multiple::unsupported) paragraphs.push_back(multiple_text(spec.multiple));
  if (const std::string place = placement_text(spec); !place.empty()) paragraphs.push_back(place);
  paragraphs.push_back("Handles (connect from): " + handles_text(spec));
  paragraphs.push_back(fmt::format("Output (the next block's input): {}", spec.output));
  paragraphs.push_back(fmt::format("Example data: {}", to_text(parse_json(spec.example).value())));
  return join(paragraphs, "\n\n") + "\n\n";
}

}  // namespace

std::string type_table(std::span<const BlockSpec* const> specs) {
  std::string table = "| Type | Name | Description |\n| --- | --- | --- |\n";
  for (const BlockSpec* spec : specs)
    table +=
        fmt::format("| {} | {} | {} |\n", spec->type, as_cell(spec->name), as_cell(spec->summary));
  return table;
}

std::string contracts(std::span<const BlockSpec* const> specs) {
  std::string text;
  std::vector<Field> all_fields;
  for (const BlockSpec* spec : specs) {
    text += contract(*spec);
    all_fields.insert(all_fields.end(), spec->fields.begin(), spec->fields.end());
  }
  const Schema everything = schema::object(std::move(all_fields));
  text += "## Notation\n\n";
  for (const Schema* named : named_schemas(everything))
    text += fmt::format("- `{} = {}`\n", named->name, type_text(named->resolved()));
  text +=
      "- † is literal unless it starts with `js:`, as in `js: return input.id`. ‡ takes `js:` at "
      "any depth. In a flow both also take `{{n1}}`. "
      "`code` is always a script. `key` is a block key, or a ref of the same call.\n\n"
      "Every block also takes:\n\n";
  return text + field_lines(common_fields());
}

}  // namespace easel
