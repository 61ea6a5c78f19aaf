#pragma once

#include <string>

#include "base/environment.h"
#include "base/json.h"
#include "base/task.h"

namespace easel {

// The workers that do an environment's background work. Messages are those of protocol/protocol.h.
class Workers {
 public:
  virtual ~Workers() = default;

  // A failure says why the worker ended.
  virtual Task<Result<Json>> ask(Environment environment, std::string type, Json body) = 0;
  virtual void notify(Environment environment, std::string type, Json body) = 0;
};

}  // namespace easel
