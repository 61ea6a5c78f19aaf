#pragma once

#include "engine/plan.h"
#include "script/realm.h"

namespace easel {

// What one project's runs can reach, as it stood at one moment. A publication makes a new one, so a
// run sees the same from its start to its end.
struct Library {
  std::string project_id;
  Realm& realm;
  std::map<std::string, std::shared_ptr<const Plan>, std::less<>> custom_blocks;  // by block type
};

}  // namespace easel
