#pragma once

#include <vector>

#include "base/files.h"
#include "base/limits.h"
#include "base/log.h"
#include "base/net/http_server.h"
#include "model/schema/schema.h"
#include "protocol/host_settings.h"
#include "supervisor/settings/cluster_settings.h"
#include "supervisor/settings/telegram_settings.h"

namespace easel {

// What easel.toml, the environment and the flags of `easel serve` can set.
struct Config {
  PortSettings routes_port() const;
  PortSettings admin_port() const;

  std::string listen = "127.0.0.1:8080";
  std::string admin = "127.0.0.1:8081";
  std::string public_url;   // at which callers reach the routes; empty for the listener's own
  std::size_t workers = 0;  // for production routes; 0 is one for each core
  // Names besides localhost by which the admin port is reached.
  std::vector<std::string> admin_hosts;
  std::vector<std::string> trusted_proxies;
  TlsFiles routes_tls;
  TlsFiles admin_tls;
  Limits limits;
  log::Settings log;
  HostSettings host;
  TelegramSettings telegram;
  ClusterSettings cluster;
};

// Of one of a node's labels.
Schema node_label_schema();

// The file may be missing. EASEL_<TABLE>_<KEY> in the environment overrides it.
Result<Config> load_config(const Path& file);

}  // namespace easel
