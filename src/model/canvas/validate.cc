#include "model/canvas/validate.h"

#include "model/canvas/checks.h"

namespace easel {

const std::string* find_compiled(const CompiledScripts& scripts, std::string_view source) {
  if (source.starts_with(script_prefix)) source.remove_prefix(script_prefix.size());
  const auto found = scripts.find(std::string(source));
  return found == scripts.end() ? nullptr : &found->second;
}

Validation validate(const Canvas& canvas, const Surroundings& surroundings) {
  Validation result;
  const std::vector<Passage> passages = check_blocks(canvas, surroundings, result);
  const std::vector<CompiledScript> scripts = check_scripts(passages, surroundings, result);
  check_inputs(canvas, scripts, surroundings, result);
  check_outputs(canvas, scripts, surroundings, result);
  check_notes(canvas, result.issues);
  check_literals(passages, surroundings, result.issues);
  if (rules_of(surroundings.kind).is_dag) {
    check_templates(canvas, passages, result.issues);
  } else {
    check_reachability(canvas, surroundings, result.issues);
  }
  return result;
}

}  // namespace easel
