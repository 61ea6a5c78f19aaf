#include "supervisor/sessions/sessions.h"

namespace easel {
namespace {

JobRunner in_transaction(SessionPool& pool, Intent intent) {
  return JobRunner([&pool, intent](SessionJob job) {
    return pool.run([intent, job = std::move(job)](Session& session) {
      return session.store().database().transact(intent, [&] { return job(session); });
    });
  });
}

}  // namespace

Sessions::Sessions(EventLoop& loop, std::unique_ptr<Store> store, Session::Shared& shared)
    : read(in_transaction(readers_, Intent::reading)),
      edit(in_transaction(editor_, Intent::editing)),
      read_or_edit(std::bind_front(&Sessions::run_read_or_edit, this)),
      write(in_transaction(writer_, Intent::writing)),
      with_locks(std::bind_front(&SessionPool::run, &writer_)),
      shared_(shared),
      first_(std::make_shared<Session>(std::move(store), shared)),
      readers_(loop, open_another(), limits::store_readers_max,
               [this] {
                 std::shared_ptr<Session> session = open_another();
                 // A session connects to PostgreSQL at first use. Connect now, so that a failure to
                 // do so does not fail a job.
                 session->store().definition_changes();
                 return session;
               }),
      editor_(loop, open_another()),
      writer_(loop, first_) {}

std::shared_ptr<Session> Sessions::open_another() const {
  return std::make_shared<Session>(first_->store().open_another(), shared_);
}

Task<> Sessions::until_written() {
  std::ignore = co_await with_locks([](Session& /*session*/) {});
}

void Sessions::stop() {
  for (SessionPool* pool : {&readers_, &editor_, &writer_}) pool->stop();
}

Task<Result<>> Sessions::run_read_or_edit(SessionJob job) const {
  Result<> result = co_await read(job);
  if (result || result.error().code != ErrorCode::contended) co_return result;
  co_return co_await edit(std::move(job));
}

}  // namespace easel
