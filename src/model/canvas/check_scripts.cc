#include <algorithm>
#include <span>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/misspelling.h"

namespace easel {
namespace {

std::vector<CompiledScript> compile_each(const std::vector<const Passage*>& scripts,
                                         const Surroundings& surroundings,
                                         std::span<const Import> imports, Issues& issues) {
  std::vector<CompiledScript> compiled;
  for (const Passage* passage : scripts) {
    auto facts = surroundings.compile(passage->finding.text, imports);
    if (facts) {
      compiled.push_back({*passage, std::move(*facts)});
    } else {
      issues.error(passage->block, "{} does not compile: {}", passage->place(),
                   facts.error().message);
    }
  }
  return compiled;
}

// An imported name is visible to every script of the canvas, so it can mean only one thing.
std::vector<Import> gather_imports(const std::vector<CompiledScript>& scripts, Issues& issues) {
  std::vector<Import> imports;
  std::vector<const Passage*> importers;
  for (const auto& [passage, facts] : scripts) {
    for (const Import& import : facts.imports) {
      const auto earlier = std::ranges::find(imports, import.local, &Import::local);
      if (import.local.empty() || earlier == imports.end()) {
        imports.push_back(import);
        importers.push_back(&passage);
      } else if (earlier->module != import.module || earlier->imported != import.imported) {
        // On both blocks, so that it refuses the edit whichever of them was written.
        const Passage& first = *importers[earlier - imports.begin()];
        for (const std::string& block : std::set{first.block, passage.block}) {
          issues.error(block,
                       "\"{}\" is imported from {} in {} and from {} in {}. Imports are shared by "
                       "the canvas, so rename one.",
                       import.local, earlier->module, first.place(), import.module,
                       passage.place());
        }
      }
    }
  }
  return imports;
}

void warn_about(const CompiledScript& script, const Surroundings& surroundings,
                Validation& result) {
  const auto& [passage, facts] = script;
  if (passage.finding.kind == Finding::Kind::script && !facts.returns_value &&
      !trim(passage.finding.text).empty()) {
    result.issues.warn(
        passage.block,
        "{} has no return, so its value is undefined. Write \"js: return ...\" on line {}.",
        passage.place(), facts.last_line);
  }
  std::set<std::string> reported;
  for (const auto& [name, line] : facts.unknown_reads) {
    if (name == passage.own_name || result.variables.contains(name) ||
        !reported.insert(name).second)
      continue;
    if (surroundings.is_set_elsewhere && surroundings.is_set_elsewhere(name)) continue;
    std::vector<std::string> known = facts.known_names;
    known.insert(known.end(), result.variables.begin(), result.variables.end());
    const std::string guess = close_suggestion(name, std::move(known));
    result.issues.warn(
        passage.block,
        "{} line {}: no block, script or import defines \"{}\", so it reads as undefined. {}",
        passage.place(), line, name,
        guess.empty() ? "Declare it, or set it in an earlier block." : trim(guess));
  }
}

void check_path_params(const CompiledScript& script, const std::vector<std::string>& declared,
                       Issues& issues) {
  for (const auto& [name, line] : script.facts.route_params) {
    if (std::ranges::count(declared, name) > 0) continue;
    issues.warn(script.passage.block,
                "{} line {}: the route's path has no parameter \"{}\". {}Its parameters: {}.",
                script.passage.place(), line, shorten(name, 80), suggestion(name, declared),
                declared.empty() ? "none" : join(declared, ", "));
  }
}

}  // namespace

std::vector<CompiledScript> check_scripts(const std::vector<Passage>& passages,
                                          const Surroundings& surroundings, Validation& result) {
  std::vector<const Passage*> sources;
  for (const Passage& passage : passages) {
    const Finding::Kind kind = passage.finding.kind;
    if (kind == Finding::Kind::code || kind == Finding::Kind::script) sources.push_back(&passage);
  }
  std::vector<CompiledScript> scripts = compile_each(sources, surroundings, {}, result.issues);
  if (const std::vector<Import> imports = gather_imports(scripts, result.issues);
      !imports.empty()) {
    sources.clear();
    for (const CompiledScript& script : scripts) sources.push_back(&script.passage);
    scripts = compile_each(sources, surroundings, imports, result.issues);
  }
  for (const auto& [passage, facts] : scripts) {
    result.scripts[passage.finding.text] = facts.code;
    result.variables.insert(facts.writes.begin(), facts.writes.end());
  }
  std::vector<CompiledScript> running;
  for (CompiledScript& script : scripts) {
    if (script.passage.is_switched_off) continue;
    warn_about(script, surroundings, result);
    if (surroundings.path_params)
      check_path_params(script, *surroundings.path_params, result.issues);
    running.push_back(std::move(script));
  }
  return running;
}

}  // namespace easel
