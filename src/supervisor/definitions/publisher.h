#pragma once

#include "supervisor/definitions/checker.h"
#include "supervisor/definitions/resolver.h"
#include "protocol/protocol.h"

namespace easel {

// Works out from the store what one environment runs, and what has changed in that. It looks at
// serial numbers, so no tool has to say what it touched.
class Publisher {
 public:
  Publisher(Store& store, Checker& checker, const Resolver& resolver, Environment environment)
      : store_(store), checker_(checker), resolver_(resolver), environment_(environment) {}

  // What has changed since the last call, if anything.
  std::optional<Publication> refresh();
  // All of it as of the last refresh(), for a new worker.
  Publication everything() const;

 private:
  struct Entry {
    std::int64_t serial = 0;
    Json unit;  // null for an item that this environment does not run
  };

  Json unit_of(const Item& item);

  Store& store_;
  Checker& checker_;
  const Resolver& resolver_;
  Environment environment_;
  std::map<std::string, Entry> entries_;
  Json projects_ = Json::object();
};

}  // namespace easel
