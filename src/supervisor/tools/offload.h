#pragma once

#include "base/json.h"
#include "base/net/helper_thread.h"

namespace easel {

// True if its text would pass inline_json_bytes_max. It looks no further than that.
bool is_large(const Json& json);

// Does work that needs no store: at once if it is light, and otherwise on the thread, so that the
// event loop is not held up. The work must own what it uses.
template <class T>
Task<Result<T>> offload_if(bool is_heavy, HelperThread& thread, std::function<Result<T>()> work) {
  if (!is_heavy) return ready(work());
  // It is moved into the call, so that what it owns is also freed on the thread.
  return thread.run<T>([work = std::move(work)](HelperThread::Abandoned) mutable {
    return std::exchange(work, nullptr)();
  });
}

}  // namespace easel
