#pragma once

#include "runtime/connectors/connector.h"

namespace easel {

// A command's name and its arguments.
using Command = std::vector<std::string>;

// The group `kv`. Every variant speaks Redis's commands, or a part of them.
class KeyValueStore : public Connector {
 public:
  static constexpr Group group = Group::kv;

  // The reply is null, text, a whole number or a list of those. Its text may be any bytes.
  virtual Task<Result<Json>> run(Command command) = 0;
};

}  // namespace easel
