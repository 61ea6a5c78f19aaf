#pragma once

#include <memory>

#include "runtime/connectors/queue/message_queue.h"

namespace easel {

// The embedded queue as a cluster has it, on JetStream. The settings are those of SharedStreams.
std::unique_ptr<MessageQueue> make_shared_queue(EventLoop& loop, const Json& settings);

}  // namespace easel
