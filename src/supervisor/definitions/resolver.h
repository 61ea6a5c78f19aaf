#pragma once

#include "protocol/definitions.h"
#include "supervisor/definitions/shared_data.h"
#include "supervisor/settings/data_folder.h"
#include "supervisor/store/store.h"

namespace easel {

// Works out which values an environment gets. Nothing of production's reaches development through
// it, unless an admin has set syncDev.
class Resolver {
 public:
  // `shared` is null on a single server.
  Resolver(Store& store, DataFolder folder, const SharedData* shared)
      : store_(store), folder_(std::move(folder)), shared_(shared) {}

  // A copy in which development has these app config values, by key. A synced integration takes
  // none of them, since they could send production's password elsewhere.
  Resolver with_overrides(Json overrides) const;

  ProjectValues describe(const Project& project, Environment environment) const;
  // Ready for its driver: with references, defaults and an embedded one's place filled in.
  Result<Json> settings(const IntegrationRecord& integration, Environment environment) const;
  IntegrationDefinition definition(const IntegrationRecord& integration,
                                   Environment environment) const;
  // What must be masked in whatever comes out of the environment.
  std::vector<std::string> secrets(const std::string& project_id, Environment environment) const;

 private:
  Result<Json> value(const ConfigEntry& entry, Environment environment) const;
  Result<Json> fill_references(const IntegrationRecord& integration, Json settings,
                               Environment environment) const;

  Store& store_;
  DataFolder folder_;
  const SharedData* shared_;
  Json overrides_;
};

Result<Json> value_of(const ConfigEntry& entry, Environment environment);

// `main`, `cache` and `events`.
void add_built_in_integrations(Store& store, const std::string& project_id);

}  // namespace easel
