#include "model/canvas/coverage.h"

#include <set>

#include "base/text.h"

namespace easel {

std::string branch_name(std::string_view key, Handle handle) {
  return fmt::format("{}.{}", key, name_of(handle));
}

std::vector<std::string> testable_parts(const Canvas& canvas, const Catalog& catalog) {
  std::set<std::string> wired;
  for (const Edge& edge : canvas.edges) wired.insert(branch_name(edge.from, edge.handle));
  std::vector<std::string> parts;
  for (const Block& block : canvas.blocks) {
    const bool is_idle_handler = block.type == block_type::error_handler &&
                                 !wired.contains(branch_name(block.key, Handle::source));
    if (block.type == block_type::sticky_note || is_idle_handler) continue;
    parts.push_back(block.key);
    const BlockSpec* spec = catalog.find(block.type);
    if (spec == nullptr || !spec->branches()) continue;
    for (const HandleSpec& handle : spec->handles) {
      // A decision has both its outcomes, even if nothing follows one of them.
      std::string name = branch_name(block.key, handle.handle);
      if (handle.warns_if_open || wired.contains(name)) parts.push_back(std::move(name));
    }
  }
  return parts;
}

std::vector<std::string> changed_parts(const Canvas& after, const Json& diff,
                                       const Catalog& catalog) {
  std::set<std::string> whole_blocks;  // with all their branches
  std::set<std::string> touched;
  for (const Json& change : diff) {
    const std::string& kind = text_member(change, "change");
    const std::string& key = text_member(change, "key");
    const std::string& field = text_member(change, "field");
    if (kind.starts_with("edge")) {
      touched.insert({key, fmt::format("{}.{}", key, field)});
      if (kind == "edge_added") touched.insert(text_member(change, "to"));
    } else if (field != "blockName" && field != "blockDescription") {
      whole_blocks.insert(key);
    }
  }
  std::vector<std::string> parts = testable_parts(after, catalog);
  std::erase_if(parts, [&](const std::string& part) {
    return !touched.contains(part) &&
           !whole_blocks.contains(std::string(split_once(part, '.').first));
  });
  return parts;
}

}  // namespace easel
