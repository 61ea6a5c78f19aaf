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
  const Graph graph(canvas);
  for (const std::string& key : graph.in_order()) {
    if (!keys.contains(key)) continue;
    const Position position =
        first_free_below(preferred_place(graph.edges_into(key), places), places);
    places[key] = within_bounds(position);
  }
  for (Block& block : canvas.blocks) block.position = places.at(block.key);
}

void lay_out(Canvas& canvas) {
  const std::vector<std::string> keys = canvas.keys();
  place(canvas, {keys.begin(), keys.end()});
}

}  // namespace easel
