#include "model/canvas/diff.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/canvas/line_diff.h"
#include "model/canvas/view.h"
#include "model/schema/check.h"

namespace easel {
namespace {

// Compares two values member by member. The key is empty for settings.
struct ValueDiffer {
  void compare(const std::string& path, const Json& before, const Json& after) {
    if (same_json(before, after)) return;
    if (before.is_object() && after.is_object()) return compare_members(path, before, after);
    if (before.is_array() && after.is_array() && before.size() == after.size()) {
      for (std::size_t i = 0; i < after.size(); ++i)
        compare(fmt::format("{}[{}]", path, i), before[i], after[i]);
    } else if (!key.empty() && before.is_string() && after.is_string() &&
               (is_script(path, before) || is_script(path, after))) {
      compare_lines(path, plain_text(before), plain_text(after));
    } else if (key.empty()) {
      changes.push_back(
          {{"change", "setting_changed"}, {"field", path}, {"before", before}, {"after", after}});
    } else {
      changes.push_back({{"change", "field_changed"},
                         {"key", key},
                         {"field", path},
                         {"before", before},
                         {"after", after}});
    }
  }

  void compare_members(const std::string& path, const Json& before, const Json& after) {
    const std::string prefix = path.empty() ? "" : path + ".";
    for (const auto& [name, value] : after.items())
      compare(prefix + name, member(before, name), value);
    for (const auto& [name, value] : before.items()) {
      if (!after.contains(name)) compare(prefix + name, value, nullptr);
    }
  }

  void compare_lines(const std::string& path, const std::string& before, const std::string& after) {
    for (const Hunk& hunk : diff_lines(before, after)) {
      Json change = {
          {"change", "script_changed"}, {"key", key}, {"field", path}, {"line", hunk.line}};
      if (!hunk.removed.empty()) change["before"] = join(hunk.removed, "\n");
      if (!hunk.added.empty()) change["after"] = join(hunk.added, "\n");
      changes.push_back(std::move(change));
    }
  }

  bool is_script(const std::string& path, const Json& value) const {
    const auto& text = value.get_ref<const std::string&>();
    return code_paths.contains(path) || text.starts_with(script_prefix) || text.contains('\n');
  }

  Json& changes;
  std::string key;
  std::set<std::string> code_paths;
};

void compare_blocks(Block before, Block after, const Catalog& catalog, Json& changes) {
  if (after.type == block_type::sticky_note) {
    for (Block* note : {&before, &after}) note->data.erase("size");
  }
  ValueDiffer differ{changes, after.key};
  if (const BlockSpec* spec = catalog.find(after.type)) {
    for (const Finding& finding : inspect(spec->schema_for(after.data), after.data).findings) {
      if (finding.kind == Finding::Kind::code) differ.code_paths.insert(finding.path);
    }
  }
  differ.compare("", before.data, after.data);
}

// A flow's file may give an old key to a block of another type.
const Block* same_block_in(const Canvas& canvas, const Block& block) {
  const Block* found = canvas.find(block.key);
  return found != nullptr && found->type == block.type ? found : nullptr;
}

Json whole_block(const char* change, const char* side, const Block& block) {
  return {
      {"change", change}, {"key", block.key}, {side, {{"type", block.type}, {"data", block.data}}}};
}

// The edges that `canvas` has and `other` lacks.
void list_edges(const char* change, const char* side, const Canvas& canvas, const Canvas& other,
                const Catalog& catalog, Json& changes) {
  for (const Edge& edge : canvas.edges) {
    if (std::ranges::find(other.edges, edge) != other.edges.end()) continue;
    changes.push_back({{"change", change},
                       {"key", edge.from},
                       {"field", name_of(edge.handle)},
                       {"to", edge.to},
                       {side, edge_text(edge, catalog.find(canvas.find(edge.from)->type))}});
  }
}

// Without an `order`, cases are tested and branches are listed in the order of their edges.
void list_new_orders(const Canvas& before, const Canvas& after, Json& changes) {
  std::set<std::pair<std::string, Handle>> outlets;
  for (const Edge& edge : after.edges) {
    if (holds_several_edges(edge.handle)) outlets.emplace(edge.from, edge.handle);
  }
  for (const auto& [key, handle] : outlets) {
    const std::vector<std::string> old_order = before.targets(key, handle);
    const std::vector<std::string> new_order = after.targets(key, handle);
    if (old_order == new_order || !std::ranges::is_permutation(old_order, new_order)) continue;
    changes.push_back({{"change", "edges_reordered"},
                       {"key", key},
                       {"field", name_of(handle)},
                       {"before", old_order},
                       {"after", new_order}});
  }
}

std::string marked_lines(std::string_view mark, const Json& text) {
  if (text.is_null()) return "";
  const std::string start = fmt::format("\n    {} ", mark);
  return start + replace_all(replace_all(plain_text(text), "\r", ""), "\n", start);
}

std::string in_words(const Json& change) {
  const std::string& kind = text_member(change, "change");
  const std::string& key = text_member(change, "key");
  const Json& before = member(change, "before");
  const Json& after = member(change, "after");
  if (kind == "block_added")
    return fmt::format("+ {} ({}) {}", key, text_member(after, "type"), to_text(after.at("data")));
  if (kind == "block_removed") return fmt::format("- {} ({})", key, text_member(before, "type"));
  if (kind == "edge_added") return "+ " + plain_text(after);
  if (kind == "edge_removed") return "- " + plain_text(before);

  const std::string& field = text_member(change, "field");
  const std::string place =
      (key.empty() ? "" : key + ".") + (is_word(field, "._-[]") ? field : to_text(field));
  if (kind != "script_changed")
    return fmt::format("~ {}: {} → {}", place, to_text(before), to_text(after));
  return fmt::format("~ {}, line {}:{}{}", place, integer_member(change, "line"),
                     marked_lines("-", before), marked_lines("+", after));
}

}  // namespace

Json diff_canvases(const Canvas& before, const Canvas& after, const Catalog& catalog) {
  Json changes = Json::array();
  for (const Block& block : before.blocks) {
    if (same_block_in(after, block) == nullptr)
      changes.push_back(whole_block("block_removed", "before", block));
  }
  for (const Block& block : after.blocks) {
    const Block* old = same_block_in(before, block);
    if (old == nullptr) changes.push_back(whole_block("block_added", "after", block));
    if (old != nullptr && old->data != block.data) compare_blocks(*old, block, catalog, changes);
  }
  list_edges("edge_removed", "before", before, after, catalog, changes);
  list_edges("edge_added", "after", after, before, catalog, changes);
  list_new_orders(before, after, changes);
  return changes;
}

Json diff_settings(const Json& before, const Json& after) {
  Json changes = Json::array();
  ValueDiffer{changes}.compare("", before, after);
  return changes;
}

std::string diff_in_words(const Json& diff) {
  std::vector<std::string> lines;
  for (const Json& change : diff) lines.push_back(in_words(change));
  return join(lines, "\n");
}

}  // namespace easel
