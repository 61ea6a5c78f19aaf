#pragma once

#include "base/result.h"
#include "base/task.h"

namespace easel {

// For one round of a loop that must go on whatever happens: an exception becomes its failure.
inline Task<Result<>> without_exception(Task<Result<>> round) {
  try {
    co_return co_await round;
  } catch (const std::exception& error) {
    co_return fail("{}", error.what());
  }
}

}  // namespace easel
