#include "worker/suites/instant_journal.h"

#include <limits>

namespace easel {

Task<Result<Next>> InstantJournal::around(const Step& step) {
  if (step.frame.is_detached) co_return co_await inner_.around(step);
  // Any number marks a step as journaled. The recorder gives it a real one, while it has room.
  step.ordinal = std::numeric_limits<StepNumber>::max();
  Next next = CO_TRY(co_await inner_.around(step));
  Entry discarded{Entry::Type::end, step.ordinal};
  CO_TRY(heap_.capture(discarded, step, next.output, Heap::Unkeepable::fails));
  co_return next;
}

}  // namespace easel
