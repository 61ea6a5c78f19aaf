#pragma once

namespace easel {

// The whole life of a worker process. It starts with the descriptors of protocol/lifecycle.h.
[[noreturn]] void run_worker();

}  // namespace easel
