#pragma once

#include <string_view>

#include "engine/step.h"

namespace easel {

// Fills in `{{ }}` in one pass, so what is put in is never looked at again.
Result<Value> fill_template(const Step& step, const Expr::Text& parts);

// How much of a text a block gives in a flow that clips.
struct Clip {
  enum class Keep { first, last };

  Keep keep = Keep::first;
  std::size_t characters = 4000;
};

// The text as the block's output. The run's history keeps the whole of one that is cut.
Next clipped(const Step& step, std::string_view text, Clip clip);

}  // namespace easel
