#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/files.h"
#include "base/net/event_loop.h"
#include "base/result.h"
#include "base/task.h"
#include "base/task_group.h"

namespace easel {

// One end of a socket pair between two processes. Either end may notify or ask the other, and
// messages are handled in the order sent. A message is any bytes. Its handlers must not destroy it.
class Channel {
 public:
  struct Handlers {
    // The result is the answer, which a notification does not get. It must not throw.
    std::function<Task<std::string>(std::string message)> on_message;
    Callback on_closed;
  };

  Channel(EventLoop& loop, Descriptor socket, Handlers handlers);

  void notify(std::string_view message);
  // Fails as `unavailable` if the other end goes away first.
  Task<Result<std::string>> ask(std::string message);
  // What the other end has not taken yet.
  std::size_t queued_bytes() const { return unsent_.size() - sent_; }

 private:
  struct Question;

  struct Header;

  void write(Header header, std::string_view message);
  void flush();
  void read();
  void dispatch(Header header, std::string message);
  Task<> answer(std::uint64_t question, std::string message);
  void close();

  EventLoop& loop_;
  Descriptor socket_;
  Watch watch_;
  Handlers handlers_;
  std::string unread_;
  std::string unsent_;
  std::size_t sent_ = 0;
  bool is_open_ = true;
  std::uint64_t last_question_ = 0;
  std::map<std::uint64_t, std::weak_ptr<Question>> questions_;
  TaskGroup answering_;
};

}  // namespace easel
