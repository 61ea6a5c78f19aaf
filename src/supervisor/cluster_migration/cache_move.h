#pragma once

#include "runtime/connectors/kv/key_value_store.h"
#include "supervisor/store/database.h"

namespace easel {

// `from` is an embedded key-value store's file. Gives the number of entries.
Task<Result<std::size_t>> move_cache(Database& from, KeyValueStore& to);

}  // namespace easel
