#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/document.h"
#include "base/limits.h"
#include "base/members.h"

namespace easel {

// Where the cases of a workflow's or a flow's suite come from.
struct SuiteInput {
  std::string source;  // raw, script or loader
  std::string mode;    // single or cases
  Json raw;
  std::string script;
  std::string loader_block_id;
  Milliseconds timeout_ms = limits::test_script_wait_max;

  EASEL_MEMBERS(source, mode, raw, script, loader_block_id, timeout_ms)
};

struct IntegrationOverride {
  std::string existing_id;
  std::string new_id;

  EASEL_MEMBERS(existing_id, new_id)
};

struct ConfigOverride {
  std::string key;
  Json value;

  EASEL_MEMBERS(key, value)
};

// A suite's fields, as suite_fields() declares them. Its request is read by request_of().
struct SuiteSettings {
  static SuiteSettings parse(const Json& json);

  // The custom blocks that the suite runs, by their role: setup, teardown or loader.
  std::map<std::string, std::string> helper_ids() const;

  SuiteInput input;
  std::string setup_block_id;
  std::string teardown_block_id;
  Milliseconds setup_timeout_ms{};
  Milliseconds teardown_timeout_ms{};
  bool run_alone = false;
  std::vector<IntegrationOverride> integration_overrides;
  std::vector<ConfigOverride> app_config_overrides;
  // Lists whose entries have readers of their own: assertions.h, Probe and WebMocks.
  Json assertions;
  Json hooks;
  Json http_mocks;

  EASEL_MEMBERS(input, setup_block_id, teardown_block_id, setup_timeout_ms, teardown_timeout_ms,
                run_alone, integration_overrides, app_config_overrides, assertions, hooks,
                http_mocks)
};

}  // namespace easel
