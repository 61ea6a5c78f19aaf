#include "supervisor/sessions/session.h"

namespace easel {

Session::Session(std::unique_ptr<Store> store, Shared& shared)
    : store_(std::move(store)),
      shared_(shared),
      checker_(*store_, shared.scripts),
      resolver_(*store_, shared.server.folder, shared.shared_data),
      snapshots_(*store_) {}

Snapshots& Session::snapshots() {
  drop_stale_caches();
  return snapshots_;
}

const Mask& Session::mask_of(const std::string& project_id, Environment environment) {
  drop_stale_caches();
  if (const auto known = masks_.find({project_id, environment}); known != masks_.end())
    return known->second;
  Mask mask;
  for (const std::string& secret : resolver_.secrets(project_id, environment)) mask.add(secret);
  return masks_[{project_id, environment}] = std::move(mask);
}

// Rollbacks count too, since the number of a rolled-back change is used again.
void Session::drop_stale_caches() {
  if (has_checked_caches_) return;
  const std::pair state(store_->definition_changes(), store_->rollbacks());
  has_checked_caches_ = true;
  if (state == cached_state_) return;
  cached_state_ = state;
  masks_.clear();
  snapshots_.clear_cache();
}

void Session::afterwards(Callback callback) {
  store_->after_commit(
      [this, callback = std::move(callback)]() mutable { due_.push_back(std::move(callback)); });
}

void Session::publish(std::string project_id, ServerEvent event) {
  afterwards([&events = shared_.events, project_id = std::move(project_id),
              event = std::move(event)] { events.publish(project_id, event); });
}

std::vector<Callback> Session::end_job() {
  has_checked_caches_ = false;
  return std::exchange(due_, {});
}

Result<> Session::need_edit_lock() const {
  if (!store_->database().is_reading()) return {};
  return fail(ErrorCode::contended, "This needs the edit lock.");
}

}  // namespace easel
