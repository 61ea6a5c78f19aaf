#include <fmt/ranges.h>
#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/graph.h"
#include "model/canvas/misspelling.h"

namespace easel {
namespace {

constexpr std::size_t path_blocks_shown_max = 12;

// The name that a run has saved once it takes the edge.
using SavingEdges = std::unordered_map<const Edge*, std::string>;

// The ways through a canvas on which one name of `outputs` is saved, and those on which it is not.
class SavePaths {
 public:
  // `testers` are the blocks whose scripts ask whether the name is there.
  SavePaths(const Canvas& canvas, const Graph& graph, const Catalog& catalog,
            const std::string& name, std::set<std::string> testers)
      : canvas_(canvas), graph_(graph), testers_(std::move(testers)) {
    for (const Block& block : canvas.blocks) {
      specs_[block.key] = catalog.find(block.type);
      if (saved_as(block.data) == name) savers_.insert(block.key);
    }
    find_what_follows();
    if (!rules_of(canvas.kind).is_dag) find_unsaved_paths();
  }

  const std::set<std::string>& savers() const { return savers_; }
  bool may_be_saved_at(const std::string& key) const { return following_.contains(key); }
  bool branches(const std::string& key) const {
    return specs_.at(key) != nullptr && specs_.at(key)->branches();
  }

  // A path to the block on which nothing saves the name, or "".
  std::string unsaved_path_to(const std::string& key) const {
    if (!arrivals_.contains(key)) return "";
    std::vector<std::string> path = {key};
    for (const Edge* edge = arrivals_.at(key); edge != nullptr; edge = arrivals_.at(edge->from))
      path.push_back(branches(edge->from) ? fmt::format("{}.{}", edge->from, name_of(edge->handle))
                                          : edge->from);
    if (path.size() > path_blocks_shown_max) {
      path.resize(path_blocks_shown_max);
      path.emplace_back("…");
    }
    std::ranges::reverse(path);
    return join(path, " → ");
  }

 private:
  // A block that wraps a saving block counts as saving on every handle, since its inner chain may
  // run first.
  bool may_save(const Edge& edge) const {
    const BlockSpec* spec = specs_.at(edge.from);
    return wrappers_.contains(edge.from) ||
           (savers_.contains(edge.from) && (spec == nullptr || spec->saves_through(edge.handle)));
  }

  void find_what_follows() {
    std::set<std::string> leading = savers_;
    const std::vector<std::string> order = graph_.in_order();
    for (const std::string& key : std::views::reverse(order)) {
      for (const Edge* edge : graph_.edges_from(key)) {
        if (!leading.contains(edge->to)) continue;
        leading.insert(key);
        if (wraps_a_chain(edge->handle)) wrappers_.insert(key);
      }
    }
    std::vector<std::string> starts;
    for (const Edge& edge : canvas_.edges) {
      if (may_save(edge)) starts.push_back(edge.to);
    }
    for (const Block& block : canvas_.blocks) {
      if (block.type == block_type::error_handler && !savers_.empty()) starts.push_back(block.key);
    }
    following_ = graph_.reach(starts);
  }

  void find_unsaved_paths() {
    std::deque<std::string> unvisited;
    for (const Block& block : canvas_.blocks) {
      if (!block.is_start() || following_.contains(block.key)) continue;
      arrivals_[block.key] = nullptr;
      unvisited.push_back(block.key);
    }
    for (; !unvisited.empty(); unvisited.pop_front()) {
      const std::string& key = unvisited.front();
      // Where the paths have joined again, a branch may well test which of them was taken.
      if (following_.contains(key) && (branches(key) || testers_.contains(key))) continue;
      for (const Edge* edge : graph_.edges_from(key)) {
        if (!may_save(*edge) && arrivals_.emplace(edge->to, edge).second)
          unvisited.push_back(edge->to);
      }
    }
  }

  const Canvas& canvas_;
  const Graph& graph_;
  std::set<std::string> testers_;
  std::unordered_map<std::string, const BlockSpec*> specs_;
  std::set<std::string> savers_;
  std::set<std::string> wrappers_;
  std::set<std::string> following_;
  std::unordered_map<std::string, const Edge*> arrivals_;
};

// The usual case, which spares a search of the whole canvas for each name: the only way to the
// block leads through one that saves it.
bool is_saved_just_before(std::string_view name, const std::string& key, const Graph& graph,
                          const SavingEdges& saving) {
  for (const auto* edges = &graph.edges_into(key); edges->size() == 1;
       edges = &graph.edges_into(edges->front()->from)) {
    const auto saved = saving.find(edges->front());
    if (saved != saving.end() && saved->second == name) return true;
  }
  return false;
}

SavingEdges saving_edges(const Canvas& canvas, const Graph& graph, const Catalog& catalog) {
  SavingEdges saving;
  for (const Block& block : canvas.blocks) {
    const std::string name = saved_as(block.data);
    const BlockSpec* spec = name.empty() ? nullptr : catalog.find(block.type);
    for (const Edge* edge : graph.edges_from(block.key)) {
      if (spec != nullptr && spec->saves_through(edge->handle)) saving[edge] = name;
    }
  }
  return saving;
}

std::set<std::string> testers_of(const std::string& name,
                                 const std::vector<CompiledScript>& scripts) {
  std::set<std::string> keys;
  for (const auto& [field_text, facts] : scripts) {
    for (const ScriptFacts::FieldRead& read : facts.output_reads) {
      if (read.is_tested[0] || (read.path == std::vector{name} && read.is_tested[1]))
        keys.insert(field_text.block);
    }
  }
  return keys;
}

std::vector<std::string> saved_names(const Canvas& canvas) {
  std::vector<std::string> names;
  for (const Block& block : canvas.blocks) {
    if (std::string name = saved_as(block.data); !name.empty()) names.push_back(std::move(name));
  }
  return names;
}

// What is wrong with a read of the block `key`, or "".
std::string fault_in(const ScriptFacts::FieldRead& read, const std::string& key,
                     const SavePaths& paths, const Canvas& canvas) {
  const std::string& name = read.path.front();
  const bool is_tested = read.is_tested[0] || read.is_tested[1];
  const std::string path = paths.unsaved_path_to(key);
  if (paths.savers().empty()) {
    const std::string guess = close_suggestion(name, saved_names(canvas));
    if (is_tested && !is_misspelling(name, saved_names(canvas))) return "";
    return fmt::format(
        "no block saves outputs.{0}{1}. {2}Set saveAsVariable with the name \"{0}\" on the block "
        "that makes it.",
        name, path.empty() ? "" : " on the path " + path, guess);
  }
  // A block that branches stops at the first of its conditions that decides.
  if (is_tested || ((read.is_conditional || paths.branches(key)) && paths.may_be_saved_at(key)))
    return "";
  const std::string savers = fmt::format("{}", fmt::join(paths.savers(), " and "));
  if (rules_of(canvas.kind).is_dag && !paths.may_be_saved_at(key))
    return fmt::format("outputs.{} is saved by {}, which is not upstream. Connect them.", name,
                       savers);
  if (path.empty()) return "";
  return fmt::format(
      "nothing has saved outputs.{0} on the path {1}. Only {2} does. Save it on that path too, or "
      "read outputs?.{0}.",
      name, path, savers);
}

}  // namespace

void check_outputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                   const ValidationContext& context, Validation& result) {
  // A script that writes to `outputs` may put anything there.
  if (result.variables.contains("outputs") || !context.is_set_elsewhere) return;
  const Graph graph(canvas);
  const SavingEdges saving = saving_edges(canvas, graph, context.catalog);
  std::map<std::string, SavePaths> paths;
  for (const auto& [field_text, facts] : scripts) {
    std::set<std::string> reported;
    for (const ScriptFacts::FieldRead& read : facts.output_reads) {
      if (read.path.empty() || reported.contains(read.path.front())) continue;
      const std::string& name = read.path.front();
      if (is_saved_just_before(name, field_text.block, graph, saving)) continue;
      if (!paths.contains(name))
        paths.try_emplace(name, canvas, graph, context.catalog, name, testers_of(name, scripts));
      const std::string fault = fault_in(read, field_text.block, paths.at(name), canvas);
      if (fault.empty() || context.is_set_elsewhere("outputs." + name) ||
          context.is_set_elsewhere("outputs"))
        continue;
      reported.insert(name);
      result.issues.warn(field_text.place(read.line), "{} line {}: {}", field_text.place().text(),
                         read.line, fault);
    }
  }
}

}  // namespace easel
