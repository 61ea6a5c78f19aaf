#include "model/canvas/drawflow.h"

#include "base/text.h"

namespace easel {
namespace {

std::string key_of(const Json& id) { return "n" + plain_text(id); }

// Ids are numbered across modules, but each module is a drawing of its own.
Result<Json> only_module(const Json& exported) {
  std::vector<std::string> names;
  for (const auto& [name, drawing] : exported.at("drawflow").items()) {
    if (!member(drawing, "data").empty()) names.push_back(name);
  }
  if (names.size() == 1) return member(member(exported.at("drawflow"), names.front()), "data");
  if (names.empty()) return invalid_field("graph", "the Drawflow export has no nodes");
  return invalid_field(
      "graph", "the Drawflow export has nodes in several modules ({}). Keep one in each file.",
      join(names, ", "));
}

// output_1 is a block's first handle, output_2 its second.
Json handle_of(const Json& node, const std::string& output, const Catalog& catalog) {
  const Result<const BlockSpec*> spec = catalog.resolve(text_member(node, "name"));
  if (!spec || (*spec)->handles.size() < 2) return nullptr;
  for (std::size_t i = 0; i < (*spec)->handles.size(); ++i) {
    if (output == fmt::format("output_{}", i + 1)) return name_of((*spec)->handles[i].handle);
  }
  return output;
}

}  // namespace

Result<Json> from_drawflow(const Json& exported, const Catalog& catalog) {
  Json file = {{"nodes", Json::array()}, {"edges", Json::array()}};
  const Json nodes = TRY(only_module(exported));
  for (const auto& [id, node] : nodes.items()) {
    file["nodes"].push_back({{"id", key_of(id)},
                             {"type", member(node, "name")},
                             {"params", member(node, "data")},
                             {"x", member(node, "pos_x")},
                             {"y", member(node, "pos_y")}});
    // Each edge is there twice. This reads it where it starts.
    for (const auto& [name, output] : member(node, "outputs").items()) {
      for (const Json& connection : member(output, "connections")) {
        file["edges"].push_back({{"from", key_of(id)},
                                 {"to", key_of(member(connection, "node"))},
                                 {"handle", handle_of(node, name, catalog)}});
      }
    }
  }
  return file;
}

}  // namespace easel
