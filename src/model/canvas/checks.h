#pragma once

// The parts of validate().

#include "model/canvas/validate.h"
#include "model/schema/check.h"

namespace easel {

// A piece of a block's data that is, or could have been, a script.
struct Passage {
  std::string place() const { return block + "." + finding.path; }

  std::string block;
  Finding finding;
  std::string own_name;          // of the block's type
  bool is_switched_off = false;  // by another field, so that it never runs
};

struct CompiledScript {
  const Passage& passage;
  ScriptFacts facts;
};

// Returns the passages of every block, for the other checks.
std::vector<Passage> check_blocks(const Canvas& canvas, const Surroundings& surroundings,
                                  Validation& result);
void check_literals(const std::vector<Passage>& passages, const Surroundings& surroundings,
                    Issues& issues);
// Returns those that can run.
std::vector<CompiledScript> check_scripts(const std::vector<Passage>& passages,
                                          const Surroundings& surroundings, Validation& result);
// What scripts read of `input`, against what comes before their block.
void check_inputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                  const Surroundings& surroundings, Validation& result);
// What scripts read of `outputs`, against what has been saved on the way there.
void check_outputs(const Canvas& canvas, const std::vector<CompiledScript>& scripts,
                   const Surroundings& surroundings, Validation& result);
void check_notes(const Canvas& canvas, Issues& issues);
void check_templates(const Canvas& canvas, const std::vector<Passage>& passages, Issues& issues);
void check_reachability(const Canvas& canvas, const Surroundings& surroundings, Issues& issues);

}  // namespace easel
