#include <algorithm>
#include <span>

#include "base/text.h"
#include "model/canvas/checks.h"
#include "model/canvas/misspelling.h"

namespace easel {
namespace {

constexpr std::size_t suggestions_per_script_max = 20;

std::vector<CompiledScript> compile_each(const std::vector<const FieldText*>& scripts,
                                         const ValidationContext& context,
                                         std::span<const Import> imports, Issues& issues) {
  std::vector<CompiledScript> compiled;
  for (const FieldText* field_text : scripts) {
    auto facts = context.compile(field_text->finding.text, imports);
    if (facts) {
      compiled.push_back({*field_text, std::move(*facts)});
    } else {
      const std::vector<Problem>& problems = facts.error().problems;
      issues.error(field_text->place(problems.empty() ? 0 : problems.front().line),
                   "{} does not compile: {}", field_text->place().text(), facts.error().message);
    }
  }
  return compiled;
}

// An imported name is visible to every script of the canvas, so it can mean only one thing.
std::vector<Import> gather_imports(const std::vector<CompiledScript>& scripts, Issues& issues) {
  std::vector<Import> imports;
  std::vector<const FieldText*> importers;
  for (const auto& [field_text, facts] : scripts) {
    for (const Import& import : facts.imports) {
      const auto earlier = std::ranges::find(imports, import.local, &Import::local);
      if (import.local.empty() || earlier == imports.end()) {
        imports.push_back(import);
        importers.push_back(&field_text);
      } else if (earlier->module != import.module || earlier->imported != import.imported) {
        // The error goes on both blocks, so that the edit is refused whichever of them it wrote.
        const FieldText& first = *importers[earlier - imports.begin()];
        for (const std::string& block : std::set{first.block, field_text.block}) {
          issues.error(block,
                       "\"{}\" is imported from {} in {} and from {} in {}. Imports are shared by "
                       "the canvas, so rename one.",
                       import.local, earlier->module, first.place().text(), import.module,
                       field_text.place().text());
        }
      }
    }
  }
  return imports;
}

void warn_about(const CompiledScript& script, const ValidationContext& context,
                Validation& result) {
  const auto& [field_text, facts] = script;
  if (field_text.finding.kind == Finding::Kind::script && !facts.returns_value &&
      !trim(field_text.finding.text).empty()) {
    result.issues.warn(
        field_text.place(facts.last_line),
        "{} has no return, so its value is undefined. Write \"js: return ...\" on line {}.",
        field_text.place().text(), facts.last_line);
  }
  std::set<std::string> reported;
  for (const auto& [name, line] : facts.unknown_reads) {
    if (name == field_text.own_name || result.variables.contains(name) ||
        !reported.insert(name).second)
      continue;
    if (context.is_set_elsewhere && context.is_set_elsewhere(name)) continue;

    std::string guess;
    // Each suggestion ranks every known name, so their number must not grow with the script.
    if (reported.size() <= suggestions_per_script_max) {
      std::vector<std::string> known = facts.known_names;
      known.insert(known.end(), result.variables.begin(), result.variables.end());
      guess = close_suggestion(name, std::move(known));
    }
    result.issues.warn(
        field_text.place(line),
        "{} line {}: no block, script or import defines \"{}\", so it reads as undefined. {}",
        field_text.place().text(), line, name,
        guess.empty() ? "Declare it, or set it in an earlier block." : trim(guess));
  }
}

void check_path_params(const CompiledScript& script, const std::vector<std::string>& declared,
                       Issues& issues) {
  for (const auto& [name, line] : script.facts.route_params) {
    if (std::ranges::count(declared, name) > 0) continue;
    issues.warn(script.field_text.place(line),
                "{} line {}: the route's path has no parameter \"{}\". {}Its parameters: {}.",
                script.field_text.place().text(), line, shorten(name, 80),
                suggestion(name, declared), declared.empty() ? "none" : join(declared, ", "));
  }
}

}  // namespace

std::vector<CompiledScript> check_scripts(const std::vector<FieldText>& field_texts,
                                          const ValidationContext& context, Validation& result) {
  std::vector<const FieldText*> sources;
  for (const FieldText& field_text : field_texts) {
    const Finding::Kind kind = field_text.finding.kind;
    if (kind == Finding::Kind::code || kind == Finding::Kind::script)
      sources.push_back(&field_text);
  }
  std::vector<CompiledScript> scripts = compile_each(sources, context, {}, result.issues);
  if (const std::vector<Import> imports = gather_imports(scripts, result.issues);
      !imports.empty()) {
    sources.clear();
    for (const CompiledScript& script : scripts) sources.push_back(&script.field_text);
    scripts = compile_each(sources, context, imports, result.issues);
  }
  for (const auto& [field_text, facts] : scripts) {
    result.scripts[field_text.finding.text] = facts.code;
    result.variables.insert(facts.writes.begin(), facts.writes.end());
  }
  std::vector<CompiledScript> running;
  for (CompiledScript& script : scripts) {
    if (script.field_text.is_switched_off) continue;
    warn_about(script, context, result);
    if (context.path_params) check_path_params(script, *context.path_params, result.issues);
    running.push_back(std::move(script));
  }
  return running;
}

}  // namespace easel
