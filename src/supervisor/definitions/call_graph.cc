#include "supervisor/definitions/call_graph.h"

#include <algorithm>

#include "runtime/blocks/registry.h"

namespace easel {

void Outline::add(const Canvas& canvas) {
  for (const Block& block : canvas.blocks) add(block);
}

void Outline::add(const Block& block) {
  if (block.is_custom())
    (text_member(block.data, "invoke") == "queued" ? started : called).insert(block.type);
  if (block.type == block_type::pipeline) called.insert(block.inlined_flow());
  if (block.type == block_type::trigger_workflow)
    started.insert(text_member(block.data, "workflowId"));

  const BlockType* type = find_block_type(block.type);
  if (type == nullptr) return;
  const std::string words = fmt::format("{} ({})", block.key, block.type);
  if (host_block.empty() && type->uses_host != nullptr && type->uses_host(block.data))
    host_block = words;
  if (waiting_block.empty() && type->placement == Placement::durable_runs) waiting_block = words;
}

void Outline::add_chains(const ItemSettings& settings) {
  for (std::string& id : settings.chained_ids()) called.insert(std::move(id));
}

CallGraph::CallGraph(std::vector<Entry> entries) : entries_(std::move(entries)) {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Item& item = entries_[i].first;
    by_reference_.emplace(item.id, i);
    if (item.kind != Kind::route && item.kind != Kind::middleware)
      by_reference_.emplace(item.name, i);
  }
}

const Outline& CallGraph::outline_of(const Item& item) const {
  return *std::ranges::find(entries_, item.id, [](const Entry& entry) {
            return entry.first.id;
          })->second;
}

std::vector<const CallGraph::Entry*> CallGraph::reached_from(const Outline& outline,
                                                             Through through) const {
  std::vector<const Entry*> reached;
  std::set<std::size_t> seen;
  const auto follow = [&](const std::set<std::string>& references) {
    for (const std::string& reference : references) {
      for (auto [match, end] = by_reference_.equal_range(reference); match != end; ++match) {
        if (seen.insert(match->second).second) reached.push_back(&entries_[match->second]);
      }
    }
  };
  for (std::size_t visited = 0; visited <= reached.size(); ++visited) {
    const Outline& current = visited == 0 ? outline : *reached[visited - 1]->second;
    follow(current.called);
    if (through == Through::calls_and_starts) follow(current.started);
  }
  return reached;
}

bool CallGraph::reaches(const Outline& outline, const Item& item, Through through) const {
  return std::ranges::any_of(reached_from(outline, through),
                             [&](const Entry* entry) { return entry->first.id == item.id; });
}

std::string CallGraph::host_block_behind(const Outline& outline) const {
  return first_behind(outline, &Outline::host_block, Through::calls_and_starts);
}

std::string CallGraph::waiting_block_behind(const Outline& outline) const {
  return first_behind(outline, &Outline::waiting_block, Through::calls);
}

std::string CallGraph::first_behind(const Outline& outline, std::string Outline::* block,
                                    Through through) const {
  if (!(outline.*block).empty()) return outline.*block;
  for (const Entry* entry : reached_from(outline, through)) {
    const std::string& found = (*entry->second).*block;
    if (!found.empty()) return fmt::format("{} of {}", found, to_text(entry->first.name));
  }
  return "";
}

}  // namespace easel
