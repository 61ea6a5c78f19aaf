#include "model/canvas/canvas.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "model/canvas/layout.h"

namespace easel {

Position read_position(const Json& json) {
  return {json.at("x").get<double>(), json.at("y").get<double>()};
}

Canvas Canvas::starter(Kind kind) {
  Canvas canvas{kind};
  if (rules_of(kind).is_dag || !rules_of(kind).has_canvas) return canvas;
  const std::string entrypoint =
      canvas.add(std::string(block_type::entrypoint), Json::object()).key;
  if (rules_of(kind).answers_a_caller) {
    const std::string response =
        canvas.add(std::string(block_type::response), {{"httpCode", "200"}}).key;
    canvas.edges.push_back({entrypoint, Handle::source, response});
  }
  canvas.add(std::string(block_type::error_handler), Json::object());
  lay_out(canvas);
  return canvas;
}

const Block* Canvas::find(std::string_view key) const {
  const auto found = std::ranges::find(blocks, key, &Block::key);
  return found == blocks.end() ? nullptr : &*found;
}

Block* Canvas::find(std::string_view key) {
  return const_cast<Block*>(std::as_const(*this).find(key));
}

std::vector<std::string> Canvas::keys() const {
  std::vector<std::string> result;
  result.reserve(blocks.size());
  for (const Block& block : blocks) result.push_back(block.key);
  return result;
}

std::string Canvas::keys_like(std::string_view text) const {
  return join(nearest(text, keys(), 3), ", ");
}

std::vector<std::string> Canvas::targets(std::string_view from, Handle handle) const {
  std::vector<std::string> result;
  for (const Edge& edge : edges) {
    if (edge.handle == handle && edge.from == from) result.push_back(edge.to);
  }
  return result;
}

Block& Canvas::add(std::string type, Json data) {
  const bool is_node = rules_of(kind).is_dag;
  const std::string stem = is_node ? "n" : key_stem(type);
  blocks.push_back({fmt::format("{}{}{}", stem, is_node ? "" : "_", ++last_numbers[stem]),
                    std::move(type), std::move(data)});
  return blocks.back();
}

bool Canvas::has_issued(std::string_view key) const {
  const auto parts = split_key(key);
  if (!parts) return false;
  const auto last = last_numbers.find(parts->first);
  return last != last_numbers.end() && parts->second <= last->second;
}

void Canvas::reserve_key(std::string_view key) {
  if (const auto parts = split_key(key)) {
    int& last = last_numbers[std::string(parts->first)];
    last = std::max(last, parts->second);
  }
}

void Canvas::reserve_keys_of(const Canvas& other) {
  for (const auto& [stem, number] : other.last_numbers)
    last_numbers[stem] = std::max(last_numbers[stem], number);
}

std::string key_stem(std::string_view type) {
  if (!type.starts_with(block_type::custom_prefix)) return std::string(type);
  return fmt::format("custom_{}", type.substr(block_type::custom_prefix.size()));
}

std::optional<std::pair<std::string_view, int>> split_key(std::string_view key) {
  const bool is_node = key.starts_with('n') && !key.contains('_');
  const std::size_t cut = is_node ? 0 : key.rfind('_');
  if (cut == std::string_view::npos) return std::nullopt;
  int number = 0;
  const auto [end, error] = std::from_chars(key.begin() + cut + 1, key.end(), number);
  if (error != std::errc() || end != key.end() || number < 1 || number > key_number_max)
    return std::nullopt;
  return std::pair(key.substr(0, is_node ? 1 : cut), number);
}

Canvas Canvas::from_json(const Json& json) {
  Canvas canvas{parse_enum<Kind>(kind_names, text_member(json, "kind")).value()};
  for (const Json& block : json.at("blocks")) {
    canvas.blocks.push_back({text_member(block, "key"), text_member(block, "type"),
                             block.at("data"), read_position(block)});
  }
  for (const Json& edge : json.at("edges")) {
    const Handle handle = parse_enum<Handle>(handle_names, text_member(edge, "handle")).value();
    canvas.edges.push_back({text_member(edge, "from"), handle, text_member(edge, "to")});
  }
  json.at("lastNumbers").get_to(canvas.last_numbers);
  return canvas;
}

Json Canvas::json() const {
  Json block_list = Json::array();
  for (const Block& block : blocks) {
    block_list.push_back({{"key", block.key},
                          {"type", block.type},
                          {"data", block.data},
                          {"x", block.position.x},
                          {"y", block.position.y}});
  }
  Json edge_list = Json::array();
  for (const Edge& edge : edges) {
    edge_list.push_back({{"from", edge.from}, {"handle", name_of(edge.handle)}, {"to", edge.to}});
  }
  return {{"kind", name_of(kind)},
          {"blocks", std::move(block_list)},
          {"edges", std::move(edge_list)},
          {"lastNumbers", last_numbers}};
}

}  // namespace easel
