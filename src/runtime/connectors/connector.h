#pragma once

#include <array>

#include "base/json.h"
#include "base/net/waiting.h"

namespace easel {

enum class Group { database, kv, queue };

inline constexpr std::array<std::string_view, 3> group_names = {"database", "kv", "queue"};

inline std::string_view name_of(Group group) { return group_names.at(std::to_underlying(group)); }

// A worker's way to one integration. Each group has an interface that derives from this, and each
// variant a driver behind it. It connects at first use, and again after a connection is lost. It
// must outlive its tasks.
class Connector {
 public:
  virtual ~Connector() = default;
  virtual Task<Result<>> test() = 0;
};

// The task's result, or else "<what> timed out after <n>ms". The task is then cancelled.
template <class T>
Task<Result<T>> within(EventLoop& loop, Milliseconds limit, const char* what,
                       Task<Result<T>> task) {
  std::optional<Result<T>> result = co_await with_timeout(loop, limit, std::move(task));
  if (!result) co_return with_unknown_outcome(fail("{} timed out after {}ms", what, limit.count()));
  co_return std::move(*result);
}

// A setting that may be a number or numeric text.
std::int64_t number_setting(const Json& settings, std::string_view name, std::int64_t fallback);

}  // namespace easel
