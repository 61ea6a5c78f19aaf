#pragma once

#include "connectors/kv/key_value_store.h"
#include "connectors/sqlite/sqlite_thread.h"

namespace easel {

inline constexpr const char* embedded_kv_tables =
    "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at "
    "INTEGER) WITHOUT ROWID;"
    "CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires_at) WHERE expires_at IS NOT "
    "NULL;";

// One of Redis's commands, done on those tables.
struct EmbeddedCommand {
  bool writes;
  std::size_t arguments_min;
  std::size_t arguments_max;
  Result<Json> (*run)(const SqliteThread::Access& sql, std::span<const std::string> arguments);
};

// Fails for a command that is not offered, or that has the wrong number of arguments.
Result<const EmbeddedCommand*> find_embedded_command(const Command& command);

}  // namespace easel
