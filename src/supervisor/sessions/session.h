#pragma once

#include <map>
#include <vector>

#include "base/net/event_loop.h"
#include "base/net/mask.h"
#include "supervisor/definitions/checker.h"
#include "supervisor/definitions/resolver.h"
#include "supervisor/definitions/snapshots.h"
#include "supervisor/sessions/events.h"
#include "supervisor/sessions/server_info.h"

namespace easel {

// One connection to the store, with all that is worked out from it. Jobs get one, on its own
// thread, so they may block. Nothing on the event loop touches it.
class Session {
 public:
  // What all sessions share. It must outlive them.
  struct Shared {
    const ServerInfo& server;
    Events& events;
    const SharedData* shared_data = nullptr;  // null on a single server
    ScriptCache scripts;
  };

  Session(std::unique_ptr<Store> store, Shared& shared);

  Store& store() const { return *store_; }
  const ServerInfo& server() const { return shared_.server; }
  Checker& checker() { return checker_; }
  const Resolver& resolver() const { return resolver_; }
  Snapshots& snapshots();
  // The reference is valid until the job ends.
  const Mask& mask_of(const std::string& project_id, Environment environment);

  // Calls it on the event loop once what the job has written so far is committed, and never if that
  // is rolled back.
  void afterwards(Callback callback);
  // Tells the listeners, in the same way.
  void publish(std::string project_id, ServerEvent event);

  // For a job of Sessions::read_or_edit, at the point where it has to write after all, or must not
  // race an edit. Unless it holds the edit lock this fails, and the job starts again with that.
  Result<> need_edit_lock() const;

  // For whoever runs the jobs, after each. It gives the callbacks that have become due.
  std::vector<Callback> end_job();

 private:
  void drop_stale_caches();

  std::unique_ptr<Store> store_;
  Shared& shared_;
  Checker checker_;
  Resolver resolver_;
  Snapshots snapshots_;
  std::map<std::pair<std::string, Environment>, Mask> masks_;
  // The store's count of changes to definitions, and of rollbacks, when the caches were filled.
  std::pair<std::int64_t, std::uint64_t> cached_state_;
  bool has_checked_caches_ = false;
  std::vector<Callback> due_;
};

}  // namespace easel
