#pragma once

#include <string>

#include "supervisor/settings/config.h"
#include "supervisor/settings/data_folder.h"

namespace easel {

// The facts about this server that are fixed at its start. Every thread may read them.
struct ServerInfo {
  // Where callers reach the routes.
  const std::string& public_url() const {
    return config.public_url.empty() ? routes_url : config.public_url;
  }

  DataFolder folder;
  Config config;
  std::string routes_url;  // both are empty in a command that opens no port
  std::string admin_url;
  std::string node_id;  // empty unless it is a node of a cluster
};

}  // namespace easel
