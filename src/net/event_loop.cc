#include "net/event_loop.h"

#include <array>
#include <cstdint>
#include <utility>

// Asio 1.81 uses std::exchange without including <utility>, so it comes second.
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace easel {

namespace asio = boost::asio;
using Executor = asio::io_context::executor_type;
using AsioError = boost::system::error_code;

struct EventLoop::Impl {
  void wait_for_signal() {
    signals.async_wait([this](const AsioError& error, int) {
      if (error) return;
      wait_for_signal();
      on_signal();
    });
  }

  asio::io_context context{1};
  asio::signal_set signals{context};
  Callback on_signal;
};

EventLoop::EventLoop() : impl_(std::make_unique<Impl>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() {
  const auto keep_running = asio::make_work_guard(impl_->context);
  impl_->context.restart();
  impl_->context.run();
}

void EventLoop::stop() { impl_->context.stop(); }

void EventLoop::post(Callback callback) { asio::post(impl_->context, std::move(callback)); }

void EventLoop::on_signals(std::initializer_list<int> signals, Callback callback) {
  for (const int signal : signals) impl_->signals.add(signal);
  impl_->on_signal = std::move(callback);
  impl_->wait_for_signal();
}

// Asio cannot take back a completion that it has queued. So each completion shares the state, and
// looks there whether it is still wanted.
struct Timer::State {
  explicit State(asio::io_context& context) : timer(context) {}

  asio::steady_timer timer;
  Callback callback;
  std::uint64_t setting = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(loop.impl_->context)) {}
Timer::~Timer() { cancel(); }

void Timer::at(Instant time, Callback callback) {
  state_->callback = std::move(callback);
  state_->timer.expires_at(time);
  state_->timer.async_wait([state = state_, setting = ++state_->setting](const AsioError&) {
    if (state->setting == setting) std::exchange(state->callback, nullptr)();
  });
}

void Timer::cancel() {
  ++state_->setting;
  state_->callback = nullptr;
  state_->timer.cancel();
}

bool Timer::is_set() const { return state_->callback != nullptr; }

struct Watch::State {
  struct Wait {
    Callback callback;
    bool started = false;
  };

  State(asio::io_context& context, int number) : descriptor(context, number) {}

  asio::posix::basic_stream_descriptor<Executor> descriptor;
  std::array<Wait, 2> waits;
};

Watch::Watch(EventLoop& loop, int descriptor)
    : state_(std::make_shared<State>(loop.impl_->context, descriptor)) {}

Watch::~Watch() {
  state_->waits = {};
  state_->descriptor.release();
}

void Watch::when(For direction, Callback callback) {
  State::Wait& wait = state_->waits[std::to_underlying(direction)];
  wait.callback = std::move(callback);
  if (wait.started || !wait.callback) return;
  wait.started = true;
  const auto type = direction == For::reading ? asio::posix::descriptor_base::wait_read
                                              : asio::posix::descriptor_base::wait_write;
  state_->descriptor.async_wait(type, [state = state_, &wait](const AsioError&) {
    wait.started = false;
    if (wait.callback) std::exchange(wait.callback, nullptr)();
  });
}

}  // namespace easel
