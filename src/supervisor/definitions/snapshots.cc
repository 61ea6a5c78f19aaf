#include "supervisor/definitions/snapshots.h"

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr const char* unsaved_id = "unsaved";

Json make_unit(Kind kind, const std::string& name, const Json& settings, const Canvas& canvas) {
  return {
      {"kind", name_of(kind)}, {"name", name}, {"settings", settings}, {"canvas", encode(canvas)}};
}

Result<> check_pipelines(const Json& content, const std::string& id, int depth,
                         std::size_t& visits) {
  if (depth > limits::pipeline_depth_max || ++visits > limits::blocks_max) {
    return invalid(
        "pipeline blocks inline each other in a circle, or more than {} deep (pipeline_depth_max)",
        limits::pipeline_depth_max);
  }
  for (const Block& block : decode_canvas(content.at("units").at(id).at("canvas")).blocks) {
    if (!block.inlined_flow().empty())
      TRY(check_pipelines(content, text_member(content.at("flows"), block.inlined_flow()),
                          depth + 1, visits));
  }
  return {};
}

std::set<std::string> node_labels_in(const Json& content) {
  std::set<std::string> labels;
  for (const Json& unit : content.at("units"))
    labels.insert(to_lower(text_member(unit.at("settings"), "nodeLabel")));
  labels.erase("");
  return labels;
}

std::optional<Item> find_among(Store& store, const std::string& project_id,
                               const std::string& reference, std::initializer_list<Kind> kinds) {
  if (reference.starts_with(block_type::custom_prefix))
    return store.items.find_by_name(project_id, Kind::custom_block, reference);
  std::optional<Item> item = store.items.find(reference);
  if (item && item->project_id == project_id && std::ranges::count(kinds, item->kind) > 0)
    return item;
  // A promoted one comes first, or a new draft of the same name could take its place in production.
  std::optional<Item> first;
  for (const Kind kind : kinds) {
    std::optional<Item> named = store.items.find_by_name(project_id, kind, reference);
    if (named && named->is_promoted()) return named;
    if (!first) first = std::move(named);
  }
  return first;
}

}  // namespace

Snapshot Snapshot::of(const Json& content) {
  const std::string& root = text_member(content, "root");
  const Json& unit = content.at("units").at(root);
  std::string text = to_text(content);
  const std::set<std::string> labels = node_labels_in(content);
  return {sha256_hex(text),
          std::move(text),
          parse_enum<Kind>(kind_names, text_member(unit, "kind")).value(),
          root == unsaved_id ? "" : root,
          text_member(unit, "name"),
          integer_member(unit.at("settings"), "concurrency"),
          labels.empty() ? "" : *labels.begin()};
}

Result<SharedSnapshot> Snapshots::of(const Item& item, Environment environment) {
  Json unit;
  const auto known = cache_.find({item.id, environment});
  if (known == cache_.end()) unit = TRY(unit_of(item, {environment}));
  if (member(item.fields, switch_name(environment)) == false) {
    return fail(
        ErrorCode::conflict, "The {0} {1} is switched off in {2}. Call save_{0} with {3}: true.",
        name_of(item.kind), to_text(item.name), name_of(environment), switch_name(environment));
  }
  if (known != cache_.end()) return known->second;
  SharedSnapshot snapshot = TRY(complete(item.id, std::move(unit), item.project_id, {environment}));
  if (cache_.size() >= limits::snapshots_cached_max) cache_.clear();
  return cache_[{item.id, environment}] = std::move(snapshot);
}

Result<SharedSnapshot> Snapshots::of_unsaved(const std::string& project_id, const std::string& name,
                                             const Json& settings, const Canvas& canvas) {
  return complete(unsaved_id, make_unit(canvas.kind, name, settings, canvas), project_id,
                  {Environment::development});
}

Result<SharedSnapshot> Snapshots::for_test(const Item& item, Environment environment,
                                           const std::optional<Version>& candidate) {
  const Choice choice{environment, candidate};
  return complete(item.id, TRY(unit_of(item, choice)), item.project_id, choice);
}

SharedSnapshot Snapshots::stored(const std::string& id) {
  return std::make_shared<Snapshot>(Snapshot::of(content_of(id)));
}

const Json& Snapshots::content_of(const std::string& id) {
  if (last_read_.first != id) last_read_ = {id, parse_own_json(store_.runs.snapshot(id)).value()};
  return last_read_.second;
}

Result<Json> Snapshots::unit_of(const Item& item, const Choice& choice) {
  if (choice.environment == Environment::development)
    return make_unit(item.kind, item.name, item.settings,
                     store_.revisions.canvas(item.id, item.good_revision));
  const bool is_replaced = choice.candidate && choice.candidate->item_id == item.id;
  const std::optional<Version> live = is_replaced ? choice.candidate : store_.live_version(item);
  if (!live)
    return fail(ErrorCode::conflict, "The {} {} is not promoted yet, so production cannot run it.",
                name_of(item.kind), to_text(item.name));
  return make_unit(item.kind, item.name, live->settings, store_.canvas_of(*live));
}

Result<SharedSnapshot> Snapshots::complete(const std::string& root, Json unit,
                                           const std::string& project_id, const Choice& choice) {
  Json content = {{"root", root}, {"units", {{root, std::move(unit)}}}, {"flows", Json::object()}};
  for (std::vector<std::string> unvisited = {root}; !unvisited.empty();) {
    const std::vector<Item> callees =
        TRY(callees_of(content["units"][unvisited.back()], project_id, content["flows"]));
    unvisited.pop_back();
    for (const Item& callee : callees) {
      if (content["units"].contains(callee.id)) continue;
      content["units"][callee.id] = TRY(unit_of(callee, choice));
      unvisited.push_back(callee.id);
    }
  }
  std::size_t visits = 0;
  TRY(check_pipelines(content, root, 0, visits));
  if (const std::set<std::string> labels = node_labels_in(content); labels.size() > 1) {
    return fail(ErrorCode::conflict,
                "With the flows that it inlines, it needs the node labels {} and {}. A run can "
                "need only one.",
                *labels.begin(), *labels.rbegin());
  }
  return std::make_shared<Snapshot>(Snapshot::of(content));
}

// Adds to `flows` what each pipeline block's reference stands for.
Result<std::vector<Item>> Snapshots::callees_of(const Json& unit, const std::string& project_id,
                                                Json& flows) {
  std::vector<Item> callees;
  for (const Block& block : decode_canvas(unit.at("canvas")).blocks) {
    const std::string flow = block.inlined_flow();
    if (flow.empty() && !block.is_custom()) continue;
    std::optional<Item> callee = find_callee(store_, project_id, flow.empty() ? block.type : flow);
    if (!callee)
      return fail(ErrorCode::conflict, "{} uses {}, which does not exist.", block.key,
                  flow.empty() ? block.type : "the flow " + to_text(flow));
    if (!flow.empty()) flows[flow] = callee->id;
    callees.push_back(std::move(*callee));
  }
  for (const std::string& id : chained_ids(unit.at("settings"))) {
    std::optional<Item> callee = store_.items.find(id);
    if (!callee)
      return fail(ErrorCode::conflict, "{} uses {}, which has been deleted.",
                  to_text(unit.at("name")), id);
    callees.push_back(std::move(*callee));
  }
  return callees;
}

std::optional<Item> find_startable(Store& store, const std::string& project_id,
                                   const std::string& reference) {
  return find_among(store, project_id, reference, {Kind::workflow, Kind::flow});
}

std::optional<Item> find_callee(Store& store, const std::string& project_id,
                                const std::string& reference) {
  return find_among(store, project_id, reference, {Kind::flow});
}

}  // namespace easel
