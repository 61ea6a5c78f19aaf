#include "model/canvas/graph.h"

#include <algorithm>
#include <ranges>

namespace easel {

Graph::Graph(const Canvas& canvas) : canvas_(canvas) {
  for (const Block& block : canvas.blocks) links_.try_emplace(block.key);
  for (const Edge& edge : canvas.edges) {
    links_.at(edge.from).outgoing.push_back(&edge);
    links_.at(edge.to).incoming.push_back(&edge);
  }
}

std::set<std::string> Graph::reach(std::vector<std::string> starts,
                                   const std::function<bool(const Edge&)>& follows) const {
  std::set<std::string> reached(starts.begin(), starts.end());
  std::vector<std::string> unvisited = std::move(starts);
  while (!unvisited.empty()) {
    const auto& edges = edges_from(unvisited.back());
    unvisited.pop_back();
    for (const Edge* edge : edges) {
      if ((!follows || follows(*edge)) && reached.insert(edge->to).second)
        unvisited.push_back(edge->to);
    }
  }
  return reached;
}

std::vector<std::string> Graph::in_order() const {
  // A stack, so that each branch is listed to its end before the next begins.
  std::vector<std::string> ready;
  std::unordered_map<std::string, std::size_t> edges_awaited;
  for (const Block& block : std::views::reverse(canvas_.blocks)) {
    edges_awaited[block.key] = edges_into(block.key).size();
    if (edges_into(block.key).empty()) ready.push_back(block.key);
  }
  std::vector<std::string> order;
  while (!ready.empty()) {
    order.push_back(std::move(ready.back()));
    ready.pop_back();
    for (const Edge* edge : std::views::reverse(edges_from(order.back()))) {
      if (--edges_awaited[edge->to] == 0) ready.push_back(edge->to);
    }
  }
  return order;
}

std::vector<std::string> Graph::find_cycle() const {
  const std::vector<std::string> keys = canvas_.keys();
  std::set<std::string> stuck(keys.begin(), keys.end());
  for (const std::string& key : in_order()) stuck.erase(key);
  if (stuck.empty()) return {};

  // Each block that is left over has a predecessor that is left over too, so walking backwards must
  // reach a cycle.
  std::vector<std::string> walk = {*stuck.begin()};
  while (std::ranges::count(walk, walk.back()) == 1) {
    const auto comes_from_stuck = [&](const Edge* edge) { return stuck.contains(edge->from); };
    walk.push_back((*std::ranges::find_if(edges_into(walk.back()), comes_from_stuck))->from);
  }
  walk.erase(walk.begin(), std::ranges::find(walk, walk.back()));
  std::ranges::reverse(walk);
  return walk;
}

}  // namespace easel
