#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "base/environment.h"

namespace easel {

// A run's time in one of this node's workers. It lasts until the run's end, or its wait, is on
// disk.
struct Lease {
  Environment environment;
  std::string target_id;
  std::int64_t fence;    // the worker may write only while the run has this one
  std::int64_t batches;  // of its journal that the store is known to have
  bool has_crashed_worker = false;
  std::set<std::string> woken_gates;
};

// The leases by their run's id. The event loop changes them, and the Committer's thread reads them.
class Leases {
 public:
  void add(const std::string& run_id, Lease lease);
  void remove(const std::string& run_id);
  // Does nothing if the run has none.
  void update(const std::string& run_id, const std::function<void(Lease&)>& change);

  std::optional<Lease> find(const std::string& run_id) const;
  std::map<std::string, Lease> all() const;
  std::size_t count(Environment environment) const;
  std::map<std::string, std::size_t> count_by_target(Environment environment) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Lease> leases_;
  std::array<std::size_t, environments.size()> counts_{};
};

}  // namespace easel
