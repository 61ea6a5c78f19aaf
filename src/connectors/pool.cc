#include "connectors/pool.h"

#include <poll.h>

namespace easel {

bool is_quiet(int socket) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return poll(&watched, 1, 0) == 0;
}

}  // namespace easel
