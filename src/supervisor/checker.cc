#include "supervisor/checker.h"

#include "blocks/custom_call.h"
#include "blocks/registry.h"
#include "routes/route.h"
#include "runs/snapshots.h"
#include "shape/check.h"

namespace easel {

std::set<std::string> custom_types_on(const Canvas& canvas) {
  std::set<std::string> types;
  for (const Block& block : canvas.blocks) {
    if (block.is_custom()) types.insert(block.type);
  }
  return types;
}

Catalog Checker::catalog(const std::string& project_id) {
  Catalog catalog = built_in_catalog();
  for (const Item& item : store_.items.of_project(project_id, Kind::custom_block)) {
    if (const std::string& usage = text_member(item.fields, "usage"); usage != "flow") {
      catalog.refuse(
          item.name,
          fmt::format(
              "{} has the usage {}. Only a custom block with the usage flow can sit on a canvas.",
              item.name, usage));
    } else {
      std::string label = text_member(item.fields, "label");
      if (label.empty()) label = item.name.substr(block_type::custom_prefix.size());
      catalog.add_custom(custom_call_spec(item.name, std::move(label),
                                          text_member(item.fields, "description"),
                                          member(item.settings, "inputParams")));
    }
  }
  return catalog;
}

Validation Checker::validate(const Item& item, const Json& settings, const Canvas& canvas) {
  const Catalog types = catalog(item.project_id);
  Surroundings surroundings{item.kind, types,
                            std::bind_front(&ScriptCompiler::compile, &compiler_)};
  for (const Json& param : member(settings, "inputParams"))
    surroundings.params.push_back(text_member(param, "name"));
  // This reads other canvases, so it waits until a name is in doubt.
  std::optional<std::set<std::string>> shared;
  surroundings.is_set_elsewhere = [&](const std::string& variable) {
    if (!shared) shared = variables_shared_with(item, canvas);
    return shared->contains(variable);
  };
  surroundings.group_of = [&](const std::string& connection) {
    return store_.integrations.find_by_id_or_name(item.project_id, connection)
        .value_or(IntegrationRecord())
        .group;
  };
  surroundings.refusal_of = [&](const Block& block) { return refusal_of(item, block); };
  return easel::validate(canvas, surroundings);
}

std::string Checker::refusal_of(const Item& item, const Block& block) {
  Outline outline;
  outline.add(block);
  if (outline.called.empty() && (outline.waiting_block.empty() || item.kind != Kind::custom_block))
    return "";
  const CallGraph graph = call_graph(item.project_id);

  if (block.type == block_type::pipeline) {
    if (find_callee(store_, item.project_id, block.inlined_flow()).value_or(Item()).kind !=
        Kind::flow)
      return fmt::format("there is no flow {}. list_flows has the ids.",
                         to_text(member(block.data, "pipeline_id")));
    return graph.reaches(outline, item, CallGraph::Through::calls)
               ? "this flow would inline itself, in a cycle."
               : "";
  }
  const std::string waiting = graph.waiting_block_behind(outline);
  if (waiting.empty()) return "";
  for (const auto& [other, other_outline] : graph.entries()) {
    if (other.kind != Kind::route ||
        (other.id != item.id && !graph.reaches(*other_outline, item, CallGraph::Through::calls)))
      continue;
    return fmt::format(
        "{} waits, so the route {} cannot reach it. Put it in a workflow, and start that with "
        "trigger_workflow.",
        waiting, to_text(other.name));
  }
  return "";
}

CallGraph Checker::call_graph(const std::string& project_id) {
  auto known = std::exchange(outlines_[project_id], {});
  std::vector<CallGraph::Entry> entries;
  for (Item& item : store_.items.of_project(project_id)) {
    const std::string key = fmt::format("{} {} {}", item.id, item.revision, item.good_revision);
    std::shared_ptr<const Outline>& outline = outlines_[project_id][key] = known[key];
    if (!outline) {
      Outline made;
      for (const std::int64_t revision : std::set{item.revision, item.good_revision})
        made.add(store_.revisions.canvas(item.id, revision));
      outline = std::make_shared<Outline>(std::move(made));
    }
    entries.emplace_back(std::move(item), outline);
  }
  return CallGraph(std::move(entries));
}

Result<CompiledScripts> Checker::compile_validators(const Json& settings) {
  CompiledScripts scripts;
  for (const Finding& finding : inspect(shape::object(route_setting_fields()), settings).findings) {
    if (finding.kind != Finding::Kind::code) continue;
    const Result<ScriptFacts> facts = compiler_.compile(finding.text, {});
    if (!facts) return invalid("{}: does not compile: {}", finding.path, facts.error().message);
    if (!facts->imports.empty()) return invalid("{}: a validator cannot import", finding.path);
    scripts[finding.text] = facts->code;
  }
  return scripts;
}

std::set<std::string> Checker::config_keys_in(const Shape& shape, const Json& value) {
  std::set<std::string> keys;
  for (const Finding& finding : inspect(shape, value).findings) {
    if (finding.kind != Finding::Kind::code && finding.kind != Finding::Kind::script) continue;
    if (const Result<ScriptFacts> facts = compiler_.compile(finding.text, {}))
      keys.insert(facts->config_keys.begin(), facts->config_keys.end());
  }
  return keys;
}

Validation Checker::compile(Kind kind, const Canvas& canvas) {
  Catalog types = built_in_catalog();
  for (const std::string& type : custom_types_on(canvas))
    types.add_custom(custom_call_spec(type, "", "", Json::array()));
  return easel::validate(canvas,
                         {kind, types, std::bind_front(&ScriptCompiler::compile, &compiler_)});
}

std::set<std::string> Checker::variables_shared_with(const Item& item, const Canvas& canvas) {
  // Any canvas may call a custom block, and a custom block may call any other.
  const bool is_called = item.kind == Kind::custom_block;
  std::set<std::string> variables;
  if (!is_called && custom_types_on(canvas).empty()) return variables;
  for (const Item& other : store_.items.of_project(item.project_id)) {
    if (other.id == item.id || (!is_called && other.kind != Kind::custom_block)) continue;
    variables.merge(compile(other.kind, store_.working_copy(other)).variables);
  }
  return variables;
}

}  // namespace easel
