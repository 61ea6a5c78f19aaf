#pragma once

namespace easel {

// An idle connection has nothing to read, unless the server has said goodbye.
bool is_quiet(int socket);

}  // namespace easel
