#include "supervisor/triggers/queue_lags.h"

#include "base/limits.h"

namespace easel {
namespace {

// The question may have to wait for a poll that is under way.
constexpr auto answer_wait_max = 2 * limits::queue_poll_wait;

Task<> add_lag(EventLoop& loop, Workers& workers, QueueLink link, std::vector<QueueLag>& lags) {
  const std::optional<Result<Json>> answer =
      co_await with_deadline(loop, Clock::now() + answer_wait_max, link.ask(workers, "lag"));
  if (answer && *answer && answer->value().is_number())
    lags.push_back({link.trigger.id, link.environment, answer->value().get<std::int64_t>()});
}

}  // namespace

Task<std::vector<QueueLag>> measure_lags(EventLoop& loop, Workers& workers,
                                         std::vector<QueueLink> links) {
  std::vector<QueueLag> lags;
  TaskGroup asking;
  for (QueueLink& link : links) asking.spawn(add_lag(loop, workers, std::move(link), lags));
  co_await until_empty(loop, asking);
  co_return lags;
}

}  // namespace easel
