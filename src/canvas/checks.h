#pragma once

// The parts of validate().

#include "canvas/validate.h"
#include "shape/check.h"

namespace easel {

// A piece of a block's data that is, or could have been, a script.
struct Passage {
  std::string place() const { return block + "." + finding.path; }

  std::string block;
  Finding finding;
  std::string own_name;  // of the block's type
};

// Returns the passages of every block, for the other two.
std::vector<Passage> check_blocks(const Canvas& canvas, const Surroundings& surroundings,
                                  Validation& result);
void check_literals(const std::vector<Passage>& passages, const Surroundings& surroundings,
                    Issues& issues);
void check_scripts(const std::vector<Passage>& passages, const Surroundings& surroundings,
                   Validation& result);
void check_templates(const Canvas& canvas, const std::vector<Passage>& passages, Issues& issues);
void check_reachability(const Canvas& canvas, const Surroundings& surroundings, Issues& issues);

}  // namespace easel
