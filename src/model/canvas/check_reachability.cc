#include "model/canvas/checks.h"
#include "model/canvas/graph.h"

namespace easel {
namespace {

void check_reply_paths(const Canvas& canvas, const Graph& graph, const Catalog& catalog,
                       Issues& issues) {
  const std::string& entrypoint =
      std::ranges::find(canvas.blocks, block_type::entrypoint, &Block::type)->key;
  const auto is_response = [&](const std::string& key) {
    return canvas.find(key)->type == block_type::response;
  };
  if (std::ranges::none_of(graph.reach({entrypoint}), is_response)) {
    issues.warn(entrypoint,
                "There is no path from {} to a response block, so the route answers its last "
                "output or NO RESULT.",
                entrypoint);
  }
  // A wrapped chain may end open: it comes back to its block.
  const std::string& handler =
      std::ranges::find(canvas.blocks, block_type::error_handler, &Block::type)->key;
  const auto main_chain = graph.reach({entrypoint, handler},
                                      [](const Edge& edge) { return !wraps_a_chain(edge.handle); });
  for (const Block& block : canvas.blocks) {
    const BlockSpec* spec = catalog.find(block.type);
    if (spec == nullptr || !main_chain.contains(block.key)) continue;
    for (const HandleSpec& handle : spec->handles) {
      if (!handle.warns_if_open || !canvas.targets(block.key, handle.handle).empty()) continue;
      issues.warn(block.key, "{}.{} is not connected, so that branch reaches no response.",
                  block.key, name_of(handle.handle));
    }
  }
}

}  // namespace

void check_reachability(const Canvas& canvas, const ValidationContext& context, Issues& issues) {
  const Graph graph(canvas);
  std::vector<std::string> starts;
  for (const Block& block : canvas.blocks) {
    if (block.is_start()) starts.push_back(block.key);
  }
  const std::set<std::string> reached = graph.reach(starts);
  for (const Block& block : canvas.blocks) {
    if (reached.contains(block.key) || block.type == block_type::sticky_note) continue;
    issues.warn(block.key,
                "{} is not connected to the flow, so it never runs. Connect it or remove it.",
                block.key);
  }
  if (rules_of(context.kind).answers_a_caller)
    check_reply_paths(canvas, graph, context.catalog, issues);
}

}  // namespace easel
