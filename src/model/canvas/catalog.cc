#include "model/canvas/catalog.h"

#include "base/text.h"

namespace easel {
namespace {

std::string loosely(std::string_view type) {
  std::string text = to_lower(type);
  std::erase(text, '_');
  return text;
}

}  // namespace

void Catalog::add_custom(BlockSpec spec) {
  specs_.push_back(&custom_.emplace_back(std::move(spec)));
}

const BlockSpec* Catalog::find(std::string_view type) const {
  const auto found = std::ranges::find(specs_, type, &BlockSpec::type);
  return found == specs_.end() ? nullptr : *found;
}

Result<const BlockSpec*> Catalog::resolve(const std::string& type) const {
  if (const BlockSpec* spec = find(type)) return spec;
  if (const auto refusal = refusals_.find(type); refusal != refusals_.end())
    return invalid("{}", refusal->second);

  std::vector<std::string> known;
  for (const BlockSpec* spec : specs_) {
    if (!spec->type.starts_with(block_type::custom_prefix) && loosely(spec->type) == loosely(type))
      return spec;
    known.push_back(spec->type);
  }
  const std::string as_custom = std::string(block_type::custom_prefix) + type;
  if (find(as_custom) != nullptr) known = {as_custom};
  return invalid("Unknown block type \"{}\". {}get_block_schemas lists the types.",
                 shorten(type, 80), suggestion(type, known));
}

}  // namespace easel
