#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/result.h"
#include "base/task.h"

namespace easel {

class Session;

using SessionJob = std::function<Result<>(Session&)>;

// Runs a function of a Session on another thread, and gives its result to the coroutine that awaits
// it. The function may return nothing, a value or a Result.
//
// It must own what it uses, apart from the supervisor's services: the coroutine may be cancelled
// while the function runs. So capture by value, and never with [&].
class JobRunner {
 public:
  using Submit = std::function<Task<Result<>>(SessionJob)>;

  explicit JobRunner(Submit submit) : submit_(std::move(submit)) {}

  template <class Job>
  auto operator()(Job job) const {
    using Returned = std::invoke_result_t<Job&, Session&>;
    if constexpr (std::is_void_v<Returned>) {
      return submit_([job = std::move(job)](Session& session) mutable {
        job(session);
        return Result<>();
      });
    } else if constexpr (std::same_as<Returned, Result<>>) {
      return submit_(std::move(job));
    } else if constexpr (requires { typename Returned::error_type; }) {
      return run<typename Returned::value_type>(std::move(job));
    } else {
      return run<Returned>(std::move(job));
    }
  }

 private:
  template <class T>
  Task<Result<T>> run(std::function<Result<T>(Session&)> job) const {
    const auto value = std::make_shared<std::optional<T>>();
    CO_TRY(co_await submit_([job = std::move(job), value](Session& session) -> Result<> {
      value->emplace(TRY(job(session)));
      return {};
    }));
    co_return std::move(**value);
  }

  Submit submit_;
};

}  // namespace easel
