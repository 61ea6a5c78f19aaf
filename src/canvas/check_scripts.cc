#include "base/text.h"
#include "canvas/checks.h"

namespace easel {
namespace {

struct Compiled {
  const Passage& passage;
  ScriptFacts facts;
};

std::vector<Compiled> compile_each(const std::vector<const Passage*>& scripts,
                                   const Surroundings& surroundings,
                                   std::span<const Import> imports, Issues& issues) {
  std::vector<Compiled> compiled;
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
std::vector<Import> gather_imports(const std::vector<Compiled>& scripts, Issues& issues) {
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

void warn_about(const Compiled& script, const Surroundings& surroundings, Validation& result) {
  const auto& [passage, facts] = script;
  if (passage.finding.kind == Finding::Kind::script && !facts.returns_value &&
      !trim(passage.finding.text).empty()) {
    result.issues.warn(passage.block,
                       "{} has no return, so its value is undefined. Write \"js: return ...\".",
                       passage.place());
  }
  std::set<std::string> reported;
  for (const auto& [name, line] : facts.unknown_reads) {
    if (name == passage.own_name || result.variables.contains(name) ||
        !reported.insert(name).second)
      continue;
    if (surroundings.is_set_elsewhere && surroundings.is_set_elsewhere(name)) continue;
    result.issues.warn(
        passage.block,
        "{} line {}: no block, script or import defines \"{}\", so it reads as undefined.",
        passage.place(), line, name);
  }
}

}  // namespace

void check_scripts(const std::vector<Passage>& passages, const Surroundings& surroundings,
                   Validation& result) {
  std::vector<const Passage*> sources;
  for (const Passage& passage : passages) {
    const Finding::Kind kind = passage.finding.kind;
    if (kind == Finding::Kind::code || kind == Finding::Kind::script) sources.push_back(&passage);
  }
  std::vector<Compiled> scripts = compile_each(sources, surroundings, {}, result.issues);
  if (const std::vector<Import> imports = gather_imports(scripts, result.issues);
      !imports.empty()) {
    sources.clear();
    for (const Compiled& script : scripts) sources.push_back(&script.passage);
    scripts = compile_each(sources, surroundings, imports, result.issues);
  }
  for (const auto& [passage, facts] : scripts) {
    result.scripts[passage.finding.text] = facts.code;
    result.variables.insert(facts.writes.begin(), facts.writes.end());
  }
  for (const Compiled& script : scripts) warn_about(script, surroundings, result);
}

}  // namespace easel
