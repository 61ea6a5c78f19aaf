#pragma once

#include "base/clock.h"

namespace easel {

struct Backoff {
  enum class Type { none, fixed, linear, exponential, exponential_jitter };

  // The wait before retry number `retry`, counted from 1. It is at least `asked`, which the failed
  // server named, unless that is past the cap.
  Milliseconds before(int retry, Milliseconds asked = {}) const;

  Type type;
  Milliseconds delay;
  Milliseconds cap;
};

}  // namespace easel
