#pragma once

// The parts of validate().

#include "model/canvas/validate.h"
#include "model/schema/check.h"

namespace easel {

// A piece of a block's data that is, or could have been, a script.
struct FieldText {
  Place place(int line = 0) const { return {block, finding.path, line}; }

  std::string block;
  Finding finding;
  std::string own_name;          // of the block's type
  bool is_switched_off = false;  // by another field, so that it never runs
};

struct CompiledScript {
  const FieldText& field_text;
  ScriptFacts facts;
};

// Returns the FieldTexts of every block, for the other checks.
std::vector<FieldText> check_blocks(const Canvas& canvas, const ValidationContext& context,
                                    Validation& result);
void check_literals(const std::vector<FieldText>& field_texts, const ValidationContext& context,
                    Issues& issues);
// Returns the scripts that can run.
std::vector<CompiledScript> check_scripts(const std::vector<FieldText>& field_texts,
                                          const ValidationContext& context, Validation& result);
// What scripts read of `input`, against what comes before their block.
void check_inputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                  const ValidationContext& context, Validation& result);
// What scripts read of `outputs`, against what has been saved on the way there.
void check_outputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                   const ValidationContext& context, Validation& result);
void check_notes(const Canvas& canvas, Issues& issues);
void check_templates(const Canvas& canvas, const std::vector<FieldText>& field_texts,
                     Issues& issues);
void check_reachability(const Canvas& canvas, const ValidationContext& context, Issues& issues);

}  // namespace easel
