#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/fuzzing_test.h"
#include "base/net/channel.h"
#include "base/net/waiting.h"
#include "protocol/to_supervisor.h"
#include "protocol/to_worker.h"

namespace easel {
namespace {

// Takes every message that has been decoded.
struct Sink {
  template <class Message>
  Task<Result<typename Message::Reply>> handle(Message /*message*/) {
    co_return fail("ignored");
  }
};

// All that the supervisor decodes of what a worker sends.
Task<std::string> read_as_supervisor(std::string message) {
  std::ignore = decode<Result<DevReply>>(message);
  std::ignore = decode<Result<RunReport>>(message);
  std::ignore = decode<Result<SuiteReport>>(message);
  std::ignore = decode<Result<FetchMessages::Reply>>(message);
  static Sink sink;
  return ToSupervisor::serve(sink, std::move(message));
}

void feed(std::string_view bytes) {
  static EventLoop loop;
  std::array<int, 2> pair{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair.data()) == 0, "a socket pair");
  const Descriptor worker(pair[1]);
  Event closed(loop);
  const Channel channel(loop, Descriptor(pair[0]), {read_as_supervisor, [&] { closed.set(); }});
  std::ignore = write(worker.get(), bytes.data(), bytes.size());
  shutdown(worker.get(), SHUT_WR);
  run_until(loop, closed);
}

}  // namespace

// As raw bytes, and as one message with the right length.
void fuzz(std::string_view input) {
  feed(input);
  // A notification's header: no question, no answer, and the length.
  const auto header = std::bit_cast<std::array<char, 16>>(
      std::array<std::uint32_t, 4>{0, 0, 0, static_cast<std::uint32_t>(input.size())});
  feed(std::string(header.begin(), header.end()).append(input));
}

}  // namespace easel
