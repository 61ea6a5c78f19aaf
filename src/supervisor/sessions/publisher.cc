#include "supervisor/sessions/publisher.h"

#include "base/log.h"

namespace easel {
namespace {

Task<> refresh_one(const Publisher::Subscriber& subscriber, Result<>& outcome) {
  if (Result<> refreshed = co_await subscriber.refresh(); !refreshed)
    outcome = std::move(refreshed);
}

}  // namespace

Task<Result<>> Publisher::publish() {
  if (on_publish) on_publish();
  std::vector<const Subscriber*> all;
  all.reserve(subscribers_.size());
  for (const Subscriber& subscriber : subscribers_) all.push_back(&subscriber);
  return refresh(std::move(all));
}

Task<Result<>> Publisher::catch_up(std::optional<Environment> only) {
  if (!sessions_.is_shared()) co_return Result<>();
  const std::int64_t count = CO_TRY(co_await sessions_.read(
      [](Session& session) { return session.store().definition_changes(); }));
  std::vector<const Subscriber*> behind;
  for (const Subscriber& subscriber : subscribers_) {
    const bool is_needed = !only || !subscriber.environment || only == subscriber.environment;
    if (is_needed && subscriber.definition_changes() < count) behind.push_back(&subscriber);
  }
  co_return behind.empty() ? Result<>() : co_await refresh(std::move(behind));
}

Task<Result<>> Publisher::refresh(std::vector<const Subscriber*> subscribers) {
  if (shared_data_ != nullptr) {
    // A new built-in integration needs its database before a worker connects to it.
    const Result<> provided =
        co_await sessions_.with_locks([shared_data = shared_data_](Session& session) {
          return shared_data->provide(session.store());
        });
    if (!provided && provided.error().code == ErrorCode::unavailable) co_return provided;
    if (!provided) log::error("{}", provided.error().message);
  }
  Result<> outcome;
  Parallel refreshing(loop_);
  for (const Subscriber* subscriber : subscribers)
    refreshing.spawn(refresh_one(*subscriber, outcome));
  co_await refreshing.until_all_end();
  co_return outcome;
}

}  // namespace easel
