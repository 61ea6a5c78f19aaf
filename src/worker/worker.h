#pragma once

namespace easel {

// The whole life of a worker process. It starts with the descriptors of protocol/protocol.h.
[[noreturn]] void run_worker();

}  // namespace easel
