#include "supervisor/tools/items/flows.h"

#include "model/canvas/flow_file.h"

namespace easel {

Field graph_argument() {
  return optional("graph", shape::map(shape::text(), shape::any()),
                  "{nodes: [{id, type, label?, params, x?, y?}], edges: [{from, to, handle?}]}, or "
                  "a Drawflow export.");
}

std::vector<Field> flow_settings() {
  return {
      optional("clip", shape::boolean(), "Cut long texts between blocks.").defaults_to(true),
      optional("parallelism", shape::integer().between(1, 64), "Blocks at once.").defaults_to(4),
      concurrency_setting(), node_label_setting()};
}

Field node_label_setting() {
  return optional("nodeLabel", node_label_shape().or_null(),
                  "Only such nodes of a cluster run it.");
}

Warnings startable_warnings(const Call& call, const Item& item) {
  Warnings warnings;
  if (!call.store().is_shared() && !is_blank(member(item.settings, "nodeLabel")))
    warnings.emplace_back(
        "nodeLabel has no effect on a single server, which runs everything itself.");
  const Kind other = item.kind == Kind::flow ? Kind::workflow : Kind::flow;
  if (call.store().items.find_by_name(item.project_id, other, item.name)) {
    warnings.push_back(fmt::format(
        "A {} has this name too. trigger_workflow takes it for the one that is promoted, or else "
        "for the workflow.",
        name_of(other)));
  }
  return warnings;
}

Field concurrency_setting() {
  return optional("concurrency", shape::integer().at_least(1).or_null(),
                  "Runs at once, waiting ones included.");
}

Result<CheckedGraph> check_graph(const Call& call, const Item& flow) {
  Checker& checker = call.server.checker();
  Canvas canvas = TRY(read_flow_file(call["graph"], checker.catalog(flow.project_id)));
  Issues issues = checker.validate(flow, flow.settings, canvas).issues;
  const bool keeps_errors = call.has("validate") && !call.flag("validate");
  if (issues.has_errors() && !keeps_errors)
    return invalid("graph: {}",
                   shorten(join(issues.error_messages(), "\n"), limits::error_chars_max));
  return CheckedGraph{std::move(canvas), std::move(issues)};
}

}  // namespace easel
