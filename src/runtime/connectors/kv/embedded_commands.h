#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/connectors/kv/key_value_store.h"

namespace easel {

struct KvEntry {
  std::string value;
  std::optional<std::int64_t> expiry;  // milliseconds since the epoch
};

// What one command works on. An entry that has expired is not there.
class KvEntries {
 public:
  virtual ~KvEntries() = default;

  virtual std::optional<KvEntry> load(const std::string& key) = 0;
  virtual void store(const std::string& key, const KvEntry& entry) = 0;
  virtual void erase(const std::string& key) = 0;
  virtual std::vector<std::string> matching(const std::string& glob) = 0;
};

// One of Redis's commands, done by Easel.
struct EmbeddedCommand {
  // Which of its arguments name the entries that it uses.
  enum class Keys { first, all, every_other, pattern };

  bool writes;
  std::size_t arguments_min;
  std::size_t arguments_max;
  Result<Json> (*run)(KvEntries& entries, std::span<const std::string> arguments);
  Keys keys = Keys::first;
};

// Fails for a command that is not offered, or that has the wrong number of arguments.
Result<const EmbeddedCommand*> find_embedded_command(const Command& command);

}  // namespace easel
