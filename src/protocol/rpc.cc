#include "protocol/rpc.h"

#include "base/log.h"

namespace easel {

Task<std::string> answer_even_if_it_throws(Task<std::string> answering) {
  try {
    co_return co_await answering;
  } catch (const std::exception& error) {
    log::error("A message from the other process failed: {}", error.what());
    // A failure is encoded alike for every type of reply.
    co_return encode(Result<>(fail("{}", error.what())));
  }
}

}  // namespace easel
