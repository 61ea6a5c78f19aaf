#include "model/canvas/wiring.h"

#include "base/limits.h"
#include "base/text.h"
#include "model/canvas/graph.h"
#include "model/canvas/view.h"

namespace easel {
namespace {

Result<Handle> choose_handle(const Outlet& from) {
  const auto& handles = from.spec.handles;
  if (from.handle.empty() && handles.size() == 1) return handles.front().handle;
  const std::string wanted = from.handle.empty() ? "source" : shorten(from.handle, 80);
  std::vector<std::string> names;
  for (const HandleSpec& spec : handles) {
    if (name_of(spec.handle) == wanted) return spec.handle;
    names.emplace_back(name_of(spec.handle));
  }
  if (names.empty()) {
    return invalid(
        "{} has no \"{}\" handle. Use another block: a {} has no handles, so nothing follows it.",
        from.block.key, wanted, from.block.type);
  }
  return invalid("{} has no \"{}\" handle. Use {}.", from.block.key, wanted, join_choices(names));
}

}  // namespace

Result<Edge> add_edge(Canvas& canvas, const Outlet& from, const Block& to) {
  Edge edge{from.block.key, TRY(choose_handle(from)), to.key};
  if (to.is_start())
    return invalid("Nothing may point at {}: the {} starts its own chain.", to.key, to.type);
  if (to.type == block_type::sticky_note)
    return invalid("Nothing may point at {}: a sticky_note never runs.", to.key);
  for (const std::string& target : canvas.targets(edge.from, edge.handle)) {
    if (target != edge.to && (holds_several_edges(edge.handle) || rules_of(canvas.kind).is_dag))
      continue;
    return invalid("{}'s {} handle already goes to {}. Add a disconnect first, in the same call.",
                   edge.from, name_of(edge.handle), target);
  }
  if (canvas.edges.size() >= limits::edges_max)
    return invalid("a canvas holds at most {} edges (edges_max).", limits::edges_max);
  canvas.edges.push_back(edge);
  return edge;
}

Result<> refuse_cycles(const Canvas& canvas) {
  const std::vector<std::string> cycle = Graph(canvas).find_cycle();
  if (cycle.empty()) return {};
  Failure refusal = invalid(
      "Canvas cannot contain cycles: {}. To repeat blocks, use a loop's executor handle{}.",
      shorten(join(cycle, " → "), 500), rules_of(canvas.kind).is_dag ? " in a custom block" : "");
  refusal.error().problems = {{.reason = refusal.error().message, .block = cycle.front()}};
  return refusal;
}

Result<Edge> remove_edge(Canvas& canvas, const Outlet& from, const Block& to) {
  const auto joins_them = [&](const Edge& edge) {
    return edge.from == from.block.key && edge.to == to.key;
  };
  // The handle needs no naming where only one edge joins the two.
  const bool is_plain = from.handle.empty() && std::ranges::count_if(canvas.edges, joins_them) == 1;
  Edge edge = is_plain ? *std::ranges::find_if(canvas.edges, joins_them)
                       : Edge{from.block.key, TRY(choose_handle(from)), to.key};
  if (std::erase(canvas.edges, edge) > 0) return edge;

  const std::vector<std::string> targets = canvas.targets(edge.from, edge.handle);
  return invalid("there is no edge {}. That handle goes to {}.", edge_text(edge, &from.spec),
                 targets.empty() ? "nothing" : join(targets, ", "));
}

}  // namespace easel
