#include "model/canvas/flow_file.h"

#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "model/canvas/drawflow.h"
#include "model/canvas/layout.h"
#include "model/canvas/ops.h"
#include "model/canvas/wiring.h"
#include "model/schema/check.h"

namespace easel {
namespace {

std::optional<std::string> check_id(const Json& id) {
  if (is_word(plain_text(id), "_-")) return std::nullopt;
  return fmt::format("{} is no id. Use only letters, digits, _ and -", to_text(id));
}

Schema file_schema() {
  const Schema id = schema::text().between(1, 100).where(check_id);
  const Schema node = schema::object(
      {required("id", id), required("type", schema::text()), optional("label", schema::text()),
       optional("params", schema::map(schema::text(), schema::any())),
       optional("x", coordinate_schema()), optional("y", coordinate_schema())});
  const Schema edge = schema::object(
      {required("from", id), required("to", id), optional("handle", schema::text())});
  return schema::object({optional("name", schema::text()), optional("id", schema::any()).hidden(),
                         optional("description", schema::text()),
                         optional("settings", schema::map(schema::text(), schema::any())),
                         required("nodes", schema::list(node).at_most(limits::blocks_max)),
                         optional("edges", schema::list(edge))});
}

Result<> add_node(Canvas& canvas, const Json& node, const Catalog& catalog) {
  const std::string& key = text_member(node, "id");
  if (canvas.find(key) != nullptr) return invalid("two nodes have this id.");
  const BlockSpec& spec = *TRY(catalog.resolve(text_member(node, "type")));
  Block block{key, spec.type};
  if (member(node, "params").is_object()) block.data = node.at("params");
  // A form saves numbers and switches as text.
  coerce(spec.schema_for(block.data), block.data);
  if (const std::string& label = text_member(node, "label"); !label.empty())
    block.data["blockName"] = label;
  if (member(node, "x").is_number()) node.at("x").get_to(block.position.x);
  if (member(node, "y").is_number()) node.at("y").get_to(block.position.y);
  if (to_text(block.data).size() > limits::block_data_bytes_max) {
    return invalid("it has more than {} KB of params (block_data_bytes_max).",
                   limits::block_data_bytes_max / limits::kib);
  }
  canvas.blocks.push_back(std::move(block));
  canvas.reserve_key(key);
  return {};
}

Result<> add_link(Canvas& canvas, const Json& edge, const Catalog& catalog) {
  for (const char* end : {"from", "to"}) {
    if (canvas.find(text_member(edge, end)) == nullptr)
      return invalid("there is no node {}.", text_member(edge, end));
  }
  const Block& from = *canvas.find(text_member(edge, "from"));
  TRY(add_edge(canvas, {from, *catalog.find(from.type), text_member(edge, "handle")},
               *canvas.find(text_member(edge, "to"))));
  return {};
}

}  // namespace

Result<Canvas> read_flow_file(const Json& graph, const Catalog& catalog) {
  Json file = graph.contains("drawflow") ? TRY(from_drawflow(graph, catalog)) : graph;
  coerce(file_schema(), file);
  if (const auto problems = check(file_schema(), file); !problems.empty())
    return invalid_field("graph", "{}", problems.front().text());

  Canvas canvas = Canvas::starter(Kind::flow);
  std::set<std::string> unplaced;
  for (const Json& node : file["nodes"]) {
    const std::string& key = text_member(node, "id");
    if (const Result<> added = add_node(canvas, node, catalog); !added)
      return invalid_field("graph", "{}: {}", key, added.error().message);
    if (member(node, "x").is_null() && member(node, "y").is_null()) unplaced.insert(key);
  }
  std::set<std::string> seen;
  for (const Json& edge : file["edges"]) {
    if (!seen.insert(to_text(edge)).second) continue;
    if (const Result<> added = add_link(canvas, edge, catalog); !added) {
      return invalid_field("graph", "the edge {} → {}: {}", text_member(edge, "from"),
                           text_member(edge, "to"), added.error().message);
    }
  }
  if (const Result<> acyclic = refuse_cycles(canvas); !acyclic)
    return about_field("graph", Failure(acyclic.error()));
  place(canvas, unplaced);
  return canvas;
}

Json write_flow_file(const std::string& name, const Canvas& canvas) {
  Json file = {{"name", name}, {"nodes", Json::array()}, {"edges", Json::array()}};
  for (const Block& block : canvas.blocks) {
    Json node = {{"id", block.key}, {"type", block.type}};
    if (const std::string& label = text_member(block.data, "blockName"); !label.empty())
      node["label"] = label;
    merge_members(node, {{"params", block.data}, {"x", block.position.x}, {"y", block.position.y}});
    node["params"].erase("blockName");
    file["nodes"].push_back(std::move(node));
  }
  for (const Edge& edge : canvas.edges) {
    file["edges"].push_back({{"from", edge.from}, {"to", edge.to}});
    if (edge.handle != Handle::source) file["edges"].back()["handle"] = name_of(edge.handle);
  }
  return file;
}

}  // namespace easel
