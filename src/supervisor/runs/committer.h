#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/net/waiting.h"
#include "supervisor/store/store.h"

namespace easel {

// Group commit. The writes that are asked for in one turn of the event loop share one transaction,
// and so one wait for the disk. Everything that changes a run goes through here.
class Committer {
 public:
  // A failure undoes only that job.
  using Job = std::function<Result<Json>()>;
  // Is done in each transaction, after the jobs. It gives the time at which it has more to do.
  using Chore = std::function<std::optional<Timestamp>()>;

  Committer(EventLoop& loop, Store& store) : loop_(loop), store_(store), timer_(loop) {}

  // Ends once the job's writes are on disk. A fault of the store fails it as `unavailable`.
  Task<Result<Json>> commit(Job job);
  // The same, but it tries again for as long as the store fails. A commit that seemed to fail may
  // have happened, so the job must be safe to repeat.
  Task<Result<Json>> insist(Job job);

  // For a job or a chore: what to do once its writes are on disk.
  void afterwards(Callback callback) { afterwards_.push_back(std::move(callback)); }

  void add_chore(Chore chore) { chores_.push_back(std::move(chore)); }
  // In a cluster, one node does them for all.
  void set_doing_chores(bool does_them);
  // Has the chores done soon.
  void poke();

 private:
  struct Pending {
    Job job;
    Event done;
    Result<Json> result;
  };

  void cycle();
  void attempt(Pending& pending);

  EventLoop& loop_;
  Store& store_;
  Timer timer_;
  bool is_due_ = false;
  bool is_failing_ = false;
  bool does_chores_ = true;
  std::vector<std::weak_ptr<Pending>> pending_;
  std::vector<Chore> chores_;
  std::vector<Callback> afterwards_;
};

}  // namespace easel
