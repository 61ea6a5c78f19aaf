#pragma once

#include <memory>

#include "runtime/connectors/kv/key_value_store.h"

namespace easel {

// The embedded store as a cluster has it, in PostgreSQL. The settings are those of a PostgreSQL
// integration, and a `space` that keeps this store's keys apart from those of others.
std::unique_ptr<KeyValueStore> make_shared_kv(EventLoop& loop, const Json& settings);

}  // namespace easel
