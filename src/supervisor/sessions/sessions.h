#pragma once

#include "supervisor/sessions/session_pool.h"

namespace easel {

// The event loop's only way to the store, apart from the Committer's. Each runner takes a job to a
// thread, and all but the last wrap it in a transaction that a failure rolls back.
class Sessions {
 public:
  // `store` is the first connection. `shared` must outlive this.
  Sessions(EventLoop& loop, std::unique_ptr<Store> store, Session::Shared& shared);

  bool is_shared() const { return first_->store().is_shared(); }
  // Opens a session on a new connection. Any thread may call this.
  std::shared_ptr<Session> open_another() const;
  // Ends once the jobs that `write` has been given so far have ended.
  Task<> until_written();
  void stop();

  // Several run at once, and none waits for a writer.
  const JobRunner read;
  // For changes to definitions, which run one at a time. They may take long, as a compile does.
  const JobRunner edit;
  // A read that becomes an edit if it calls Session::need_edit_lock().
  const JobRunner read_or_edit;
  // For short writes that depend on no definition, such as a log's. They run in the order given.
  const JobRunner write;
  // On the connection that holds this process's named locks.
  const JobRunner with_locks;

 private:
  Task<Result<>> run_read_or_edit(SessionJob job) const;

  Session::Shared& shared_;
  std::shared_ptr<Session> first_;
  SessionPool readers_;
  SessionPool editor_;
  SessionPool writer_;
};

}  // namespace easel
