#pragma once

#include "model/integrations/integration.h"
#include "model/schema/schema.h"
#include "runtime/connectors/connector.h"

namespace easel {

// One kind of integration. To add one, write its driver and list it in variants.cc.
struct Variant {
  Group group;
  std::string name;
  std::vector<Field> settings;
  // It keeps its data in a file, which the supervisor names as the setting `path`. In a cluster it
  // gets the settings of a shared service instead.
  bool is_embedded = false;
  // `settings` have their references to app config filled in, and have passed both checks.
  std::unique_ptr<Connector> (*make)(EventLoop& loop, const Json& settings);
  // What the schema cannot tell. May be null.
  Result<> (*check)(const Json& settings) = nullptr;
  // True for settings that name a file or a socket on this machine. May be null.
  bool (*names_a_path)(const Json& settings) = nullptr;
  // The settings that the others leave unread. May be null.
  std::vector<std::string> (*unread)(const Json& settings) = nullptr;
};

template <class Driver>
std::unique_ptr<Connector> make_connector(EventLoop& loop, const Json& settings) {
  return std::make_unique<Driver>(loop, settings);
}

const std::vector<Variant>& all_variants();
// An error lists what is supported.
Result<const Variant*> find_variant(std::string_view group, std::string_view name);

Result<std::unique_ptr<Connector>> connector_from(EventLoop& loop,
                                                  const IntegrationDefinition& integration);

// Settings that several variants have.
Field source_setting();
Field port_setting(int fallback);
Field timeout_setting(std::string name);
// Either `url`, or each of `credentials`.
Result<> check_source(const Json& settings, std::initializer_list<const char*> credentials);
bool uses_url(const Json& settings);
// `url`, or else the settings that it stands in for.
std::vector<std::string> unread_by_source(const Json& settings);

}  // namespace easel
