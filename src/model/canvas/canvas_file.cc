#include "model/canvas/canvas_file.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/limits.h"
#include "base/text.h"
#include "model/canvas/layout.h"
#include "model/canvas/ops.h"
#include "model/canvas/wiring.h"
#include "model/schema/check.h"

namespace easel {
namespace {

// A sort key by which if_2 comes before if_10.
auto rank_of(const std::string& key) {
  const auto [stem, number] = split_key(key).value_or(std::pair<std::string_view, int>(key, 0));
  return std::tuple(stem, number, std::string_view(key));
}

std::vector<const Block*> in_key_order(const Canvas& canvas) {
  std::vector<const Block*> blocks;
  blocks.reserve(canvas.blocks.size());
  for (const Block& block : canvas.blocks) blocks.push_back(&block);
  std::ranges::sort(blocks, {}, [](const Block* block) { return rank_of(block->key); });
  return blocks;
}

// Sorts only the top level, since deeper down the order of members may be that of a reply.
Json with_sorted_fields(const Json& data) {
  Json sorted = Json::object();
  for (const auto& [name, value] : data.get<std::map<std::string, Json>>()) sorted[name] = value;
  return sorted;
}

Result<> check_against(const Schema& schema, const Json& file, std::string_view prefix) {
  const std::vector<Problem> problems = check(schema, file);
  return problems.empty() ? Result<>() : invalid("{}{}", prefix, problems.front().text());
}

Schema canvas_schema() {
  const Schema block =
      schema::object({required("type", schema::text()),
                      optional("data", schema::map(schema::text(), schema::any()))});
  const Schema edge =
      schema::object({required("from", schema::text()), required("to", schema::text()),
                      optional("handle", schema::text())});
  return schema::object({required("blocks", schema::map(schema::text().between(1, 100), block)),
                         optional("edges", schema::list(edge))});
}

Result<> add_block(Canvas& canvas, const std::string& key, const Json& entry,
                   const Catalog& catalog) {
  const BlockSpec& spec = *TRY(catalog.resolve(text_member(entry, "type")));
  const auto parts = split_key(key);
  if (!is_word(key, "_-")) return invalid("a key has only letters, digits, _ and -");
  if (!rules_of(canvas.kind).is_dag && (!parts || parts->first != key_stem(spec.type)))
    return invalid("the key of a {} block is {}_ and a number", spec.type, key_stem(spec.type));
  if (const std::string refusal = spec.refusal_on(canvas.kind); !refusal.empty())
    return invalid("{}", refusal);
  const Json& data = member(entry, "data");
  if (to_text(data).size() > limits::block_data_bytes_max)
    return invalid("it has more than {} KB of data (block_data_bytes_max)",
                   limits::block_data_bytes_max / limits::kib);
  canvas.blocks.push_back({key, spec.type, data.is_object() ? data : Json::object()});
  canvas.reserve_key(key);
  return {};
}

Result<> add_link(Canvas& canvas, const Json& edge, const Catalog& catalog) {
  for (const char* end : {"from", "to"}) {
    if (canvas.find(text_member(edge, end)) == nullptr)
      return invalid("there is no block {}", to_text(edge.at(end)));
  }
  const Block& from = *canvas.find(text_member(edge, "from"));
  TRY(add_edge(canvas, {from, *catalog.find(from.type), text_member(edge, "handle")},
               *canvas.find(text_member(edge, "to"))));
  return {};
}

}  // namespace

Json write_canvas_file(const Canvas& canvas) {
  Json file = {{"blocks", Json::object()}, {"edges", Json::array()}};
  for (const Block* block : in_key_order(canvas))
    file["blocks"][block->key] = {{"type", block->type}, {"data", with_sorted_fields(block->data)}};

  // The edges of one handle stay in their order where that is the order of cases or branches.
  std::multimap<std::tuple<decltype(rank_of({})), Handle, std::string>, const Edge&> edges;
  for (const Edge& edge : canvas.edges)
    edges.emplace(std::tuple(rank_of(edge.from), edge.handle,
                             holds_several_edges(edge.handle) ? "" : edge.to),
                  edge);
  for (const auto& [order, edge] : edges) {
    Json& entry = file["edges"].emplace_back(Json{{"from", edge.from}});
    if (edge.handle != Handle::source) entry["handle"] = name_of(edge.handle);
    entry["to"] = edge.to;
  }
  return file;
}

Json write_layout_file(const Canvas& canvas) {
  Json file = {{"positions", Json::object()}, {"lastNumbers", canvas.last_numbers}};
  for (const Block* block : in_key_order(canvas))
    file["positions"][block->key] = {{"x", block->position.x}, {"y", block->position.y}};
  return file;
}

Result<Canvas> read_canvas_file(Kind kind, const Json& file, const Catalog& catalog) {
  TRY(check_against(canvas_schema(), file, "canvas: "));
  if (file.at("blocks").size() > limits::blocks_max)
    return invalid("canvas: holds more than {} blocks (blocks_max)", limits::blocks_max);
  Canvas canvas{kind};
  for (const auto& [key, entry] : file.at("blocks").items()) {
    if (const Result<> added = add_block(canvas, key, entry, catalog); !added)
      return invalid("canvas.blocks.{}: {}", shorten(key, 80), added.error().message);
  }
  for (const std::string_view type : {block_type::entrypoint, block_type::error_handler}) {
    if (!rules_of(kind).is_dag && std::ranges::count(canvas.blocks, type, &Block::type) != 1)
      return invalid("canvas.blocks: needs exactly one {} block", type);
  }
  const Json& edges = member(file, "edges");
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (const Result<> added = add_link(canvas, edges[i], catalog); !added)
      return invalid("canvas.edges[{}]: {}", i, added.error().message);
  }
  TRY(refuse_cycles(canvas));
  return canvas;
}

Result<> apply_layout_file(Canvas& canvas, const Json& layout, const Canvas& earlier) {
  const Schema whole = schema::object(
      {optional("positions", schema::map(schema::text(), position_schema())),
       optional("lastNumbers",
                schema::map(schema::text(), schema::integer().between(0, key_number_max)))});
  if (!layout.is_null()) TRY(check_against(whole, layout, "its layout file: "));

  Canvas issued;
  for (const auto& [stem, number] : member(layout, "lastNumbers").items())
    issued.last_numbers[stem] = number.get<int>();
  canvas.reserve_keys_of(issued);
  canvas.reserve_keys_of(earlier);
  std::set<std::string> unplaced;
  for (Block& block : canvas.blocks) {
    if (const Json& given = member(member(layout, "positions"), block.key); given.is_object()) {
      block.position = read_position(given);
    } else if (const Block* old = earlier.find(block.key)) {
      block.position = old->position;
    } else {
      unplaced.insert(block.key);
    }
  }
  place(canvas, unplaced);
  return {};
}

}  // namespace easel
