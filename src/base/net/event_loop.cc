// Straight on epoll. A descriptor stays registered from one wait to the next, so a request on a
// kept connection costs no call of epoll_ctl, where Asio makes one for each wait.
#include "base/net/event_loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/limits.h"

namespace easel {
namespace {

constexpr std::size_t events_per_poll_max = 128;
// How many generations of posted callbacks run in a row. It is more than blocks can nest, and keeps
// an endless chain of posts from starving I/O and timers.
constexpr int post_depth_max = 4 * limits::chain_depth_max;
constexpr std::array<std::uint32_t, 2> event_for_direction = {EPOLLIN, EPOLLOUT};
constexpr std::uint64_t wakeup_id = 0;

// All that a signal handler may touch.
std::atomic<int> signal_wakeup_fd = -1;
std::atomic<int> signals_pending = 0;

void note_signal(int /*number*/) {
  const int earlier_errno = errno;
  ++signals_pending;
  eventfd_write(signal_wakeup_fd, 1);
  errno = earlier_errno;
}

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

}  // namespace

struct EventLoop::Impl {
  // The number keeps timers of the same time in the order in which they were set.
  using TimerKey = std::pair<Instant, std::uint64_t>;

  struct Watched {
    int descriptor;
    std::uint32_t registered = 0;
    std::array<Callback, 2> callbacks;  // by direction
  };

  void run_once() {
    std::array<epoll_event, events_per_poll_max> events;
    const int count = epoll_wait(epoll.get(), events.data(), events.size(), milliseconds_to_wait());
    // Events that are left over at a stop are not lost: epoll reports them again at the next run.
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
      if (is_stopped) return;
      if (event.data.u64 == wakeup_id) {
        handle_wakeup();
      } else {
        deliver(event.data.u64, event.events);
      }
    }
    run_due_timers();
  }

  int milliseconds_to_wait() const {
    if (!posted.empty()) return 0;
    if (timers.empty()) return -1;
    const Instant now = Clock::now();
    const auto wait =
        std::chrono::ceil<Milliseconds>(std::max(timers.begin()->first.first, now) - now);
    return static_cast<int>(std::min<std::int64_t>(wait.count(), std::numeric_limits<int>::max()));
  }

  // Also runs what these callbacks post, so that each coroutine gets as far as it can before a
  // timer fires.
  void run_posted() {
    for (int depth = 0; depth < post_depth_max && !posted.empty() && !is_stopped; ++depth) {
      for (std::size_t left = posted.size(); left > 0 && !is_stopped; --left) {
        const Callback callback = std::move(posted.front());
        posted.pop_front();
        callback();
      }
    }
  }

  void run_due_timers() {
    const Instant now = Clock::now();
    const std::uint64_t last_of_this_iteration = last_number;
    for (run_posted(); !timers.empty() && !is_stopped; run_posted()) {
      const auto [time, number] = timers.begin()->first;
      if (time > now || number > last_of_this_iteration) return;
      timers.extract(timers.begin()).mapped()();
    }
  }

  void handle_wakeup() {
    eventfd_t wakeups = 0;
    eventfd_read(wakeup_fd.get(), &wakeups);
    for (int count = on_signal ? signals_pending.exchange(0) : 0; count > 0; --count)
      posted.push_back(on_signal);
    const std::scoped_lock lock(inbox_mutex);
    for (Callback& callback : inbox) posted.push_back(std::move(callback));
    inbox.clear();
  }

  void deliver(std::uint64_t id, std::uint32_t events) {
    for (std::size_t direction = 0; direction < event_for_direction.size(); ++direction) {
      const std::uint32_t event = event_for_direction[direction];
      if ((events & (event | EPOLLERR | EPOLLHUP)) == 0) continue;
      const auto found = watches.find(id);  // a callback may have ended the watch
      if (found == watches.end()) return;
      Watched& watched = found->second;
      if (watched.callbacks[direction]) {
        std::exchange(watched.callbacks[direction], nullptr)();
      } else {
        // Nobody waits for this event, so unregister it. Otherwise epoll would go on reporting it.
        register_for(id, watched, watched.registered & ~event);
      }
    }
  }

  void register_for(std::uint64_t id, Watched& watched, std::uint32_t events) const {
    if (events == watched.registered) return;
    epoll_event request{.events = events, .data = {.u64 = id}};
    if (events == 0) {
      epoll_ctl(epoll.get(), EPOLL_CTL_DEL, watched.descriptor, nullptr);
    } else {
      const int operation = watched.registered == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
      checked(epoll_ctl(epoll.get(), operation, watched.descriptor, &request), "epoll_ctl");
    }
    watched.registered = events;
  }

  Descriptor epoll{checked(epoll_create1(EPOLL_CLOEXEC), "epoll_create1")};
  // Other threads and signal handlers write to this eventfd to wake the loop.
  Descriptor wakeup_fd{checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd")};
  std::thread::id thread = std::this_thread::get_id();
  bool is_stopped = false;
  std::uint64_t last_number = wakeup_id;
  std::map<TimerKey, Callback> timers;
  std::unordered_map<std::uint64_t, Watched> watches;
  std::vector<int> signals;
  Callback on_signal;
  // Declared after the timers and the watches, so that it is destroyed first: a callback may own
  // some.
  std::deque<Callback> posted;
  std::mutex inbox_mutex;
  std::vector<Callback> inbox;
};

EventLoop::EventLoop() : impl_(std::make_unique<Impl>()) {
  epoll_event request{.events = EPOLLIN, .data = {.u64 = wakeup_id}};
  checked(epoll_ctl(impl_->epoll.get(), EPOLL_CTL_ADD, impl_->wakeup_fd.get(), &request),
          "epoll_ctl");
}

EventLoop::~EventLoop() {
  for (const int signal : impl_->signals) std::signal(signal, SIG_DFL);
}

void EventLoop::run() {
  for (impl_->is_stopped = false; !impl_->is_stopped;) impl_->run_once();
}

void EventLoop::stop() { impl_->is_stopped = true; }

void EventLoop::post(Callback callback) {
  if (std::this_thread::get_id() == impl_->thread)
    return impl_->posted.push_back(std::move(callback));
  // The eventfd is written under the lock, since the callback may stop the loop, which may then be
  // destroyed.
  const std::scoped_lock lock(impl_->inbox_mutex);
  impl_->inbox.push_back(std::move(callback));
  eventfd_write(impl_->wakeup_fd.get(), 1);
}

void EventLoop::on_signals(std::initializer_list<int> signals, Callback callback) {
  impl_->signals = signals;
  impl_->on_signal = std::move(callback);
  signal_wakeup_fd = impl_->wakeup_fd.get();
  for (const int signal : signals) std::signal(signal, note_signal);
}

struct Timer::State {
  EventLoop::Impl& loop;
  EventLoop::Impl::TimerKey key;
};

Timer::Timer(EventLoop& loop) : state_(std::make_unique<State>(State{*loop.impl_})) {}
Timer::~Timer() { cancel(); }

void Timer::at(Instant time, Callback callback) {
  cancel();
  state_->key = {time, ++state_->loop.last_number};
  state_->loop.timers.emplace(state_->key, std::move(callback));
}

// extract() unlinks the callback before it is destroyed, since it may own other timers.
void Timer::cancel() { state_->loop.timers.extract(state_->key); }

bool Timer::is_set() const { return state_->loop.timers.contains(state_->key); }

struct Watch::State {
  EventLoop::Impl& loop;
  std::uint64_t id;
  EventLoop::Impl::Watched& watched;
};

Watch::Watch(EventLoop& loop, int descriptor) {
  EventLoop::Impl& impl = *loop.impl_;
  const std::uint64_t id = ++impl.last_number;
  state_ = std::make_unique<State>(State{impl, id, impl.watches[id] = {descriptor}});
}

Watch::~Watch() {
  state_->loop.register_for(state_->id, state_->watched, 0);
  state_->loop.watches.extract(state_->id);
}

void Watch::when(For direction, Callback callback) {
  auto& [loop, id, watched] = *state_;
  const auto index = static_cast<std::size_t>(std::to_underlying(direction));
  if (callback) loop.register_for(id, watched, watched.registered | event_for_direction.at(index));
  watched.callbacks.at(index) = std::move(callback);
}

}  // namespace easel
