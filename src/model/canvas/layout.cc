#include "model/canvas/layout.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "model/canvas/graph.h"

namespace easel {
namespace {

constexpr double column_width = 304;
constexpr double row_height = 144;

using Places = std::map<std::string, Position>;

// To the right of all that lead to the block, and level with the highest of them. A block that
// nothing leads to starts a new row at the bottom.
Position preferred_place(const std::vector<const Edge*>& incoming, const Places& places) {
  if (incoming.empty()) {
    Position place;
    for (const auto& [key, other] : places) place.y = std::max(place.y, other.y + row_height);
    return place;
  }
  Position place = places.at(incoming.front()->from);
  for (const Edge* edge : incoming) {
    const Position& before = places.at(edge->from);
    place = {std::max(place.x, before.x + column_width), std::min(place.y, before.y)};
  }
  return place;
}

Position first_free_below(Position place, const Places& places) {
  std::vector<double> taken;
  for (const auto& [key, other] : places) {
    if (std::abs(other.x - place.x) < column_width) taken.push_back(other.y);
  }
  std::ranges::sort(taken);
  for (const double y : taken) {
    if (std::abs(y - place.y) < row_height) place.y = y + row_height;
  }
  return place;
}

// For a block that is put between two others. It lines up with the one that it leads to, and pushes
// that one and what follows aside if the gap is too small.
Position make_room(Position place, const std::string& key, const Graph& graph, Places& places) {
  const auto is_new = [&](const Edge& edge) { return !places.contains(edge.from); };
  std::optional<std::string> next;
  for (const std::string& reached : graph.reach({key}, is_new)) {
    if (places.contains(reached) && (!next || places.at(reached).x < places.at(*next).x))
      next = reached;
  }
  if (!next || places.at(*next).x <= place.x - column_width) return place;

  const Position after = places.at(*next);
  const double shortfall = std::max(0.0, place.x + column_width - after.x);
  for (const std::string& following : graph.reach({*next})) {
    if (const auto found = places.find(following); found != places.end())
      found->second = within_bounds({found->second.x + shortfall, found->second.y});
  }
  return {place.x, after.y};
}

}  // namespace

Position within_bounds(Position place) {
  constexpr double bound = limits::coordinate_max;
  return {std::clamp(place.x, -bound, bound), std::clamp(place.y, -bound, bound)};
}

void place(Canvas& canvas, const std::set<std::string>& keys) {
  Places places;
  for (const Block& block : canvas.blocks) {
    if (!keys.contains(block.key)) places[block.key] = block.position;
  }
  const bool has_old_blocks = !places.empty();
  const Graph graph(canvas);
  for (const std::string& key : graph.in_order()) {
    if (!keys.contains(key)) continue;
    Position position = preferred_place(graph.edges_into(key), places);
    if (has_old_blocks && !graph.edges_into(key).empty())
      position = make_room(position, key, graph, places);
    places[key] = within_bounds(first_free_below(position, places));
  }
  for (Block& block : canvas.blocks) block.position = places.at(block.key);
}

void lay_out(Canvas& canvas) {
  const std::vector<std::string> keys = canvas.keys();
  place(canvas, {keys.begin(), keys.end()});
}

}  // namespace easel
