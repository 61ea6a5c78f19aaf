#pragma once

namespace easel {

// True if the socket has nothing to read. An idle connection becomes readable only when the server
// closes it.
bool is_quiet(int socket);

}  // namespace easel
