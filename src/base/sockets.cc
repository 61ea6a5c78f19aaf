#include "base/sockets.h"

#include <poll.h>

namespace easel {

bool is_quiet(int socket) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return poll(&watched, 1, 0) <= 0;  // an interrupted poll() does not mean a closed socket
}

}  // namespace easel
