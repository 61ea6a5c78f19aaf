#pragma once

#include "base/environment.h"
#include "base/json.h"

namespace easel {

// Something that each environment has its own of. Null stands for none.
struct EnvValues {
  // Whose value an environment reads.
  Environment source_for(Environment environment) const {
    return syncs_development ? Environment::production : environment;
  }
  const Json& in(Environment environment) const {
    return source_for(environment) == Environment::production ? production : development;
  }

  Json to_list() const { return Json::array({production, development, syncs_development}); }
  static EnvValues from_list(const Json& list) {
    return {list.at(0), list.at(1), list.at(2).get<bool>()};
  }

  Json production;
  Json development;
  bool syncs_development = false;
};

}  // namespace easel
