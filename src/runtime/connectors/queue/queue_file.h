#pragma once

#include <map>

#include "base/net/waiting.h"
#include "runtime/connectors/sqlite/sqlite_thread.h"

namespace easel {

// An embedded queue's file. All its users in one process share this object. So however many
// triggers wait, there is one thread, and one poll for what other processes have added.
class QueueFile {
 public:
  static std::shared_ptr<QueueFile> open(EventLoop& loop, const std::string& path,
                                         const std::string& setup);

  QueueFile(EventLoop& loop, const std::string& path, const std::string& setup)
      : loop_(loop), thread_(loop, path, setup) {}

  SqliteThread& thread() { return thread_; }

  // While it lives, `arrived` is set once the stream may have a message that it lacked before.
  class Subscription {
   public:
    Subscription(QueueFile& file, const std::string& stream);
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription() { file_.subscriptions_.erase(place_); }

    Event arrived;

   private:
    QueueFile& file_;
    std::multimap<std::string, Subscription*>::iterator place_;
  };

 private:
  Task<> watch();
  Task<Result<>> poll_once();

  EventLoop& loop_;
  SqliteThread thread_;
  std::multimap<std::string, Subscription*> subscriptions_;  // by stream
  std::optional<std::int64_t> newest_id_;
  TaskGroup watching_;
};

}  // namespace easel
