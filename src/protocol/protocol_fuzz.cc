#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/fuzzing_test.h"
#include "base/net/channel.h"
#include "base/net/waiting.h"
#include "model/routes/traffic.h"
#include "protocol/protocol.h"

namespace easel {
namespace {

// What the supervisor makes of a worker's messages. A wrong shape may throw, as it catches that.
Task<Json> decode(std::string /*type*/, Json body) {
  const auto attempt = [&](auto decoder) {
    try {
      std::ignore = decoder(body);
    } catch (const Json::exception&) {
      return;
    }
  };
  attempt(decode_answer);
  attempt(decode_dev_reply);
  attempt(decode_traffic_report);
  co_return body;
}

void feed(std::string_view bytes) {
  static EventLoop loop;
  std::array<int, 2> pair{};
  insist(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair.data()) == 0, "a socket pair");
  const Descriptor worker(pair[1]);
  Event closed(loop);
  const Channel channel(loop, Descriptor(pair[0]), {decode, [&] { closed.set(); }});
  std::ignore = write(worker.get(), bytes.data(), bytes.size());
  shutdown(worker.get(), SHUT_WR);
  run_until(loop, closed);
}

}  // namespace

// As raw bytes, and as one message with the right length.
void fuzz(std::string_view input) {
  feed(input);
  const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(input.size()));
  feed(std::string(length.begin(), length.end()).append(input));
}

}  // namespace easel
