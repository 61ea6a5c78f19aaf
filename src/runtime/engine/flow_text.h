#pragma once

#include <string_view>

#include "runtime/engine/step.h"

namespace easel {

// Fills in `{{ }}` in one pass, so what is put in is never looked at again.
Result<Value> fill_template(const Step& step, const Expr::Text& parts);

// How much of a text a block gives in a flow that clips.
struct Clip {
  enum class Keep { first, last };

  Keep keep = Keep::first;
  std::size_t characters = 4000;
};

// The text, or as much of it as the flow keeps. What a person has approved is never cut, and any
// other cut is a warning on the step, where `what` names the text.
std::string_view clip_text(const Step& step, std::string_view text, Clip clip,
                           std::string_view what);

// The text as the block's output. The run's history keeps the whole of one that is cut.
Next clipped(const Step& step, std::string_view text, Clip clip);

}  // namespace easel
