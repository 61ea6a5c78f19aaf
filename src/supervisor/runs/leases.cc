#include "supervisor/runs/leases.h"

namespace easel {

void Leases::add(const std::string& run_id, Lease lease) {
  const std::scoped_lock lock(mutex_);
  ++counts_.at(std::to_underlying(lease.environment));
  leases_.emplace(run_id, std::move(lease));
}

void Leases::remove(const std::string& run_id) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = leases_.extract(run_id))
    --counts_.at(std::to_underlying(entry.mapped().environment));
}

void Leases::update(const std::string& run_id, const std::function<void(Lease&)>& change) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = leases_.find(run_id); found != leases_.end()) change(found->second);
}

std::optional<Lease> Leases::find(const std::string& run_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = leases_.find(run_id);
  return found == leases_.end() ? std::nullopt : std::optional(found->second);
}

std::map<std::string, Lease> Leases::all() const {
  const std::scoped_lock lock(mutex_);
  return leases_;
}

std::size_t Leases::count(Environment environment) const {
  const std::scoped_lock lock(mutex_);
  return counts_.at(std::to_underlying(environment));
}

std::map<std::string, std::size_t> Leases::count_by_target(Environment environment) const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::size_t> counts;
  for (const auto& [run_id, lease] : leases_) {
    if (lease.environment == environment) ++counts[lease.target_id];
  }
  return counts;
}

}  // namespace easel
