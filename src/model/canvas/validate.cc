#include "model/canvas/validate.h"

#include "model/canvas/checks.h"

namespace easel {

const std::string* find_compiled(const CompiledScripts& scripts, std::string_view source) {
  if (source.starts_with(script_prefix)) source.remove_prefix(script_prefix.size());
  const auto found = scripts.find(std::string(source));
  return found == scripts.end() ? nullptr : &found->second;
}

Validation validate(const Canvas& canvas, const ValidationContext& context) {
  Validation result;
  const std::vector<FieldText> field_texts = check_blocks(canvas, context, result);
  const std::vector<CompiledScript> scripts = check_scripts(field_texts, context, result);
  check_inputs(canvas, scripts, context, result);
  check_outputs(canvas, scripts, context, result);
  check_notes(canvas, result.issues);
  check_literals(field_texts, context, result.issues);
  if (rules_of(context.kind).is_dag) {
    check_templates(canvas, field_texts, result.issues);
  } else {
    check_reachability(canvas, context, result.issues);
  }
  return result;
}

}  // namespace easel
