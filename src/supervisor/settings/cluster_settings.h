#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/limits.h"

namespace easel {

// The `[cluster]` table of easel.toml.
struct ClusterSettings {
  bool is_on() const { return !postgres.empty(); }
  // As a NATS integration has them.
  Json nats_settings() const {
    return {{"servers", nats}, {"tls", nats.starts_with("tls://")}, {"replicas", replicas}};
  }

  std::string postgres;
  std::string nats;
  std::string name;
  std::vector<std::string> labels;  // in lower case
  std::size_t runs_max = limits::durable_runs_max;
  std::chrono::seconds drain_time{5};
  int replicas = 1;
};

}  // namespace easel
