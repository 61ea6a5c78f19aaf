#pragma once

#include <functional>
#include <stdexcept>

#include "base/result.h"

namespace easel {

// A fault of the store itself, such as a full disk, ends the whole transaction. So it unwinds the
// job that uses the store, and catch_faults() turns it into that job's Result. Nothing outside this
// folder throws or catches one.
struct StoreFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The store cannot be reached now. If that was found out in a commit, the commit may have happened.
struct StoreOutage : StoreFault {
  using StoreFault::StoreFault;
};

// An outage fails as `unavailable`. Any other exception fails as `failed`.
Result<> catch_faults(const std::function<Result<>()>& job);

// The same for a job that gives a value.
template <class Job>
auto guarded(Job job) {
  std::optional<std::invoke_result_t<Job>> result;
  const Result<> ended = catch_faults([&] {
    result = job();
    return Result<>();
  });
  return ended ? std::move(*result) : Failure(ended.error());
}

}  // namespace easel
