#pragma once

#include "connectors/connector.h"
#include "engine/plan.h"
#include "script/realm.h"

namespace easel {

struct Integration {
  std::string name;
  Group group;
  Result<std::unique_ptr<Connector>> connector;  // or why this environment has none
};

// What one project's runs can reach, as it stood at one moment. A publication makes a new one, so a
// run sees the same from its start to its end.
struct Library {
  std::string project_id;
  Realm& realm;
  std::map<std::string, std::shared_ptr<const Plan>, std::less<>> custom_blocks;  // by block type
  std::map<std::string, std::shared_ptr<const Plan>> flows;  // as pipeline blocks name them
  std::map<std::string, std::shared_ptr<const Integration>> integrations;  // by id and by name
  // A key has an error where this environment has no value for it.
  std::map<std::string, Result<Value>> config;
};

}  // namespace easel
