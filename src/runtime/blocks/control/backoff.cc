#include "runtime/blocks/control/backoff.h"

#include <algorithm>
#include <random>
#include <utility>

namespace easel {
namespace {

Milliseconds random_up_to(Milliseconds most) {
  std::random_device device;
  return Milliseconds(std::uniform_int_distribution<Milliseconds::rep>(0, most.count())(device));
}

}  // namespace

Milliseconds Backoff::before(int retry, Milliseconds asked) const {
  const Milliseconds exponential = delay * (std::int64_t{1} << (retry - 1));
  const Milliseconds own = [&] {
    switch (type) {
      case Type::none:
        return Milliseconds(0);
      case Type::fixed:
        return delay;
      case Type::linear:
        return delay * retry;
      case Type::exponential:
        return exponential;
      case Type::exponential_jitter:
        return random_up_to(std::min(exponential, cap));
    }
    std::unreachable();
  }();
  return std::min(std::max(own, asked), cap);
}

}  // namespace easel
