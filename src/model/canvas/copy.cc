#include "model/canvas/copy.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "model/canvas/data_path.h"
#include "model/canvas/graph.h"
#include "model/canvas/layout.h"
#include "model/canvas/template.h"
#include "model/schema/check.h"

namespace easel {
namespace {

constexpr double gap_below = 192;
// Marks the place of a key whose block was not copied. No key can look like it.
constexpr const char* left_behind = "\1";

void erase_left_behind(Json& value) {
  if (!value.is_structured()) return;
  for (auto entry = value.begin(); entry != value.end();) {
    erase_left_behind(*entry);
    const bool goes = *entry == left_behind || (value.is_object() && entry.key() == left_behind);
    entry = goes ? value.erase(entry) : std::next(entry);
  }
}

void rename_in_templates(Json& value, const Json& new_keys) {
  if (value.is_structured()) {
    for (Json& part : value) rename_in_templates(part, new_keys);
  }
  if (!value.is_string() || is_computed_text(plain_text(value)) ||
      !has_reference(plain_text(value)))
    return;
  std::string text;
  for (const auto& [before, key, path] : parse_template(plain_text(value))) {
    text += before;
    if (key.empty()) continue;
    const std::string& new_key = new_keys.contains(key) ? text_member(new_keys, key) : key;
    text += "{{" + new_key + path_suffix(path) + "}}";
  }
  value = std::move(text);
}

// Warns of templates whose key means another block on the target canvas.
void warn_of_templates(const Block& block, const Canvas& source, const Canvas& target, Copy& copy) {
  for (const TemplatePart& part : parse_template(to_text(block.data))) {
    const Block* meant = source.find(part.key);
    const Block* found = target.find(part.key);
    if (meant == nullptr || copy.keys.contains(part.key) ||
        (found != nullptr && found->type == meant->type && found->data == meant->data))
      continue;
    copy.warnings.push_back(
        fmt::format("{} names {{{{{}}}}}, which was not copied. Point it at the right block.",
                    text_member(copy.keys, block.key), part.key));
  }
}

void rename_keys(Block& block, Kind kind, const Catalog& catalog, Copy& copy) {
  rename_block_keys(
      catalog.find(block.type)->schema_for(block.data), block.data,
      [&](const std::string& key) -> std::string {
        if (key.empty() || copy.keys.contains(key)) return text_member(copy.keys, key);
        copy.warnings.push_back(fmt::format(
            "{} named {}, which was not copied, so that entry is gone.", block.key, key));
        return left_behind;
      });
  erase_left_behind(block.data);
  if (rules_of(kind).is_dag) rename_in_templates(block.data, copy.keys);
}

// The chosen blocks, in the order in which they run.
Result<std::vector<Block>> chosen_blocks(const Canvas& source, const std::vector<std::string>& keys,
                                         Copy& copy) {
  for (const std::string& key : keys) {
    const Block* block = source.find(key);
    if (block == nullptr)
      return invalid_field("keys", "no block \"{}\". Similar keys: {}.", shorten(key, 80),
                           source.keys_like(key));
    if (block->is_start())
      copy.warnings.push_back(fmt::format("{} was not copied: each canvas has its own.", key));
  }
  std::vector<Block> blocks;
  for (const std::string& key : Graph(source).in_order()) {
    const Block& block = *source.find(key);
    if (!block.is_start() && (keys.empty() || std::ranges::count(keys, key) > 0))
      blocks.push_back(block);
  }
  if (blocks.empty()) return invalid("there is no block to copy");
  return blocks;
}

Position shift_for(const std::vector<Block>& blocks, const Canvas& target,
                   std::optional<Position> corner) {
  if (!corner) {
    corner.emplace();
    for (const Block& block : target.blocks)
      corner->y = std::max(corner->y, block.position.y + gap_below);
  }
  Position top_left = blocks.front().position;
  for (const Block& block : blocks)
    top_left = {std::min(top_left.x, block.position.x), std::min(top_left.y, block.position.y)};
  return {corner->x - top_left.x, corner->y - top_left.y};
}

}  // namespace

Result<Copy> copy_blocks_into(Canvas& target, const Canvas& source,
                              const std::vector<std::string>& keys, std::optional<Position> corner,
                              const Catalog& catalog) {
  Copy copy;
  const std::vector<Block> blocks = TRY(chosen_blocks(source, keys, copy));
  const Position shift = shift_for(blocks, target, corner);
  for (const Block& block : blocks) {
    const std::string refusal = TRY(catalog.resolve(block.type))->refusal_on(target.kind);
    if (!refusal.empty()) return invalid("{}: {}", block.key, refusal);
    Block& added = target.add(block.type, block.data);
    added.position = within_bounds({block.position.x + shift.x, block.position.y + shift.y});
    copy.keys[block.key] = added.key;
    if (copy.first.empty() && block.type != block_type::sticky_note) copy.first = added.key;
  }
  if (rules_of(source.kind).is_dag) {
    for (const Block& block : blocks) warn_of_templates(block, source, target, copy);
  }
  for (const Json& key : copy.keys)
    rename_keys(*target.find(plain_text(key)), target.kind, catalog, copy);

  for (const Edge& edge : source.edges) {
    if (!copy.keys.contains(edge.from) || !copy.keys.contains(edge.to)) continue;
    const std::string& from = text_member(copy.keys, edge.from);
    if (!rules_of(target.kind).is_dag && !holds_several_edges(edge.handle) &&
        !target.targets(from, edge.handle).empty())
      return invalid("{} leads to several blocks, which only a flow allows.", edge.from);
    target.edges.push_back({from, edge.handle, text_member(copy.keys, edge.to)});
  }
  if (target.blocks.size() > limits::blocks_max || target.edges.size() > limits::edges_max)
    return invalid("a canvas holds at most {} blocks and {} edges (blocks_max, edges_max).",
                   limits::blocks_max, limits::edges_max);
  return copy;
}

}  // namespace easel
